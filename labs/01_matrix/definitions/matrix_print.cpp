// A matrix as text. Its numbers are read back from what was printed.
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "check/model.hpp"
#include "core/print.hpp"
#include "exercises/exercises.hpp"

namespace lab::check::matrix_print {
void model(Model& m) {
    const Size n = m.side("n"), p = m.side("p");
    const Array M = m.in("M", {{"row", n}, {"column", p}}, [](Random& random, int /*cell*/) {
        const float fraction = random.uniform(0.11F, 0.89F);  // so that even %g shows a decimal
        return static_cast<float>(random.integer(-9, 8)) + fraction;
    });
    const Array printed = m.notIndexed(m.out("printed", {{"row", n}, {"column", p}}));
    m.fill(printed, [&](int row, int col) { return M(row, col); });
}

struct Printed {
    std::vector<std::vector<float>> lines;  // those that hold a number with a decimal
    double precision = 0;                   // half of the last digit
};

Printed readNumbers(const std::string& text) {
    Printed printed;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        std::vector<float> numbers;
        for (const char* at = line.c_str(); *at != '\0';) {
            char* end = nullptr;
            const bool starts = std::isdigit(static_cast<unsigned char>(*at)) != 0 || *at == '-';
            const float number = starts ? std::strtof(at, &end) : 0;
            const std::string_view digits(at, starts ? end - at : 0);
            at += std::max<std::size_t>(digits.size(), 1);
            const std::size_t point = digits.find('.');
            if (point == std::string_view::npos || point + 1 == digits.size()) continue;
            const std::size_t decimals =
                std::min(digits.find_first_of("eE"), digits.size()) - point - 1;
            printed.precision = std::max(printed.precision, 0.501 * std::pow(0.1, decimals));
            numbers.push_back(number);
        }
        if (!numbers.empty()) printed.lines.push_back(numbers);
    }
    return printed;
}

void review(Trial& trial) {
    const Printed printed = readNumbers(trial.printed);
    Matrix& matrix = trial.matrix("printed");
    matrix.tolerance = printed.precision + 1e-6;
    std::size_t cell = 0;
    for (const std::vector<float>& line : printed.lines) {
        for (std::size_t i = 0; i < line.size() && cell < matrix.size(); ++i, ++cell) {
            matrix.obtained[cell] = line[i];
            matrix.writers[cell] = Writer::Host;
        }
    }

    const std::size_t n = trial.size("n");
    const std::size_t p = trial.size("p");
    const auto hasShape = [&](std::size_t lines, std::size_t numbers) {
        const auto isFull = [&](const auto& line) { return line.size() == numbers; };
        return printed.lines.size() == lines && std::ranges::all_of(printed.lines, isFull);
    };
    if (hasShape(n, p)) return;
    // No number has a cell to be compared with, so only the layout is judged.
    matrix.obtained.assign(matrix.expected.begin(), matrix.expected.end());
    matrix.writers.assign(matrix.size(), Writer::Host);
    if (printed.lines.empty())
        trial.blame("no-decimals",
                    "It prints {} lines, and no number in them has a decimal. A float needs a "
                    "format such as %7.3f.",
                    std::ranges::count(trial.printed, '\n'));
    else if (hasShape(p, n))
        trial.blame("rows-and-columns",
                    "It prints {} lines of {} numbers, and should print {} of {}. Rows and columns "
                    "are confused.",
                    p, n, n, p);
    else
        trial.blame("wrong-layout",
                    "It should print {} lines of {} numbers, and prints {}, the first with "
                    "{}. Check the loops' bounds, the spaces, and where a line ends.",
                    n, p, printed.lines.size(), printed.lines.front().size());
}

void standIn(float* M, int n, int p) {
    const std::string text = formatTensor({"", {n, p}, {M, M + n * p}});
    fputs(text.substr(text.find('\n') + 1).c_str(), stdout);
}

Definition define() {
    return {.runs = Runs::OnHost,
            .parameters = {"n", "p"},
            .cases = {{6, 6}, {3, 5}, {1, 1}, {7, 2}, {11, 13}},
            .model = model,
            .review = review,
            .standIns = {{MatrixPrint, standIn}}};
}
}  // namespace lab::check::matrix_print
