#include "rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <set>
#include <sstream>

namespace lab::check {
namespace {

std::optional<Mistake> flawInSpread(const std::vector<float>& values) {
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    const std::set<float> distinct(values.begin(), values.end());
    const auto isWhole = [](float value) { return value == std::trunc(value); };
    if (std::all_of(values.begin(), values.end(), isWhole) && *high - *low < 3)
        return Mistake{
            "integer-arithmetic",
            "The values are all whole numbers. Dividing one int by another, such as rand() "
            "by RAND_MAX, drops the fraction."};
    if (distinct.size() == 1)
        return Mistake{"reseeded",
                       "Every cell is the same: srand is called before each rand, or "
                       "rand is called only once."};
    if (*low < -1 || *low > -0.85F || *high < 0.85F || *high > 1)
        return Mistake{
            "wrong-range",
            fmt::format("The values run from {:.3g} to {:.3g}, not from -1 to 1.", *low, *high)};
    for (const float edge : {-0.5F, 0.0F, 0.5F}) {
        const auto below =
            std::count_if(values.begin(), values.end(), [&](float v) { return v < edge; });
        if (std::abs(static_cast<double>(below) / std::ssize(values) - (edge + 1) / 2) > 0.08)
            return Mistake{"not-uniform", "The values are not spread evenly from -1 to 1."};
    }
    return std::nullopt;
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

Launch totalOf(const Trial& trial) {
    Launch total{};
    for (const Launch& launch : trial.launches) {
        total.globalLoads += launch.globalLoads;
        total.sharedLoads += launch.sharedLoads;
        total.widestLoad = std::max(total.widestLoad, launch.widestLoad);
    }
    return total;
}

// Only at the lab's own size do whole tiles cover the matrices, so that loads can be judged.
bool showsReuse(const Trial& trial) {
    return trial.parameters == trial.exercise->cases.front() && !trial.launches.empty();
}

double productsIn(const Trial& trial) {
    return 1.0 * trial.size("n") * trial.size("k") * trial.size("p");
}

}  // namespace

void reviewRandomness(Trial& trial) {
    for (Matrix& matrix : trial.matrices) {
        matrix.tolerance = 1;
        matrix.hasOneAnswer = false;
    }
    const Matrix& first = trial.matrices[0];
    const bool written = std::count(first.writers.begin(), first.writers.end(), Writer::None) == 0;
    if (!written || first.size() < 1000) return;
    if (const std::optional<Mistake> flaw = flawInSpread(first.obtained))
        trial.brokenRules.push_back(*flaw);
    if (std::set<float>(first.obtained.begin(), first.obtained.end()).size() == 1) return;
    if (trial.matrices[1].obtained == first.obtained ||
        trial.matrices[1].obtained == trial.matrices[2].obtained)
        trial.brokenRules.push_back(
            {"reseeded",
             "Two \"random\" matrices come out equal, because srand is called at every "
             "initialisation. The program seeds once; leave it out of MatrixInit."});
}

void readPrintedMatrix(Trial& trial) {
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
        return printed.lines.size() == lines &&
               std::all_of(printed.lines.begin(), printed.lines.end(),
                           [&](const auto& line) { return line.size() == numbers; });
    };
    if (hasShape(n, p)) return;
    if (printed.lines.empty())
        trial.brokenRules.push_back({"no-decimals",
                                     "No number with a decimal is printed. A float "
                                     "needs a format such as %7.3f."});
    else if (hasShape(p, n))
        trial.brokenRules.push_back({"rows-and-columns",
                                     "It prints p lines of n numbers. Rows and "
                                     "columns are confused."});
    else
        trial.brokenRules.push_back(
            {"wrong-layout",
             fmt::format(
                 "It should print {} lines of {} numbers, and prints {}, the first with {}. "
                 "Check the loops' bounds, the spaces, and where a line ends.",
                 n, p, printed.lines.size(), printed.lines.front().size())});
}

// With the two swapped, small matrices still come out right.
void reviewLaunchOrder(Trial& trial) {
    const std::array block = {static_cast<float>(trial.size("block.x")),
                              static_cast<float>(trial.size("block.y")), 1.0F};
    const auto swapped = [&](const Launch& launch) {
        return launch.grid == block && launch.block != block;
    };
    if (block[0] != block[1] && std::any_of(trial.launches.begin(), trial.launches.end(), swapped))
        trial.brokenRules.push_back(
            {"launch-arguments-swapped",
             "The block is given where the grid belongs. The order is <<<grid, block>>>."});
}

// The simulator's clock is frozen so that a launch takes a known time, and the first takes longer.
void reviewTiming(Trial& trial) {
    Matrix& result = trial.matrix("milliseconds");
    const double measured = result.obtained[0];
    const double ratio = measured / trial.parameter("launch ms");
    if (trial.launches.empty()) {  // on a GPU, or with nothing to time
        result.expected[0] = measured > 0 ? measured : 1;
        return;
    }
    result.tolerance = 0.02 * trial.parameter("launch ms");
    const auto near = [&](double value) { return std::abs(ratio / value - 1) < 0.02; };
    const auto broken = [&](const char* id, const char* message) {
        trial.brokenRules.push_back({id, message});
    };
    if (near(1)) return;
    if (trial.found(Kind::unsynchronizedTiming, Reason::badEvent))
        broken("bad-event", "An event is used that was never created, or never recorded.");
    else if (trial.found(Kind::unsynchronizedTiming))
        broken("no-wait",
               "The time is read while the launch is still pending. A launch returns at "
               "once: wait for the last event, or for the device, first.");
    else if (near(1e-3) || near(1e3))
        broken("wrong-unit", "The time is off by a factor of 1,000. It should be in milliseconds.");
    else if (measured <= 0)
        broken("nothing-timed",
               "The time is not above zero: the launch does not lie between start "
               "and stop, in that order, or the result is lost.");
    else if (near(std::round(ratio)) &&
             ratio < trial.parameter("loading ms") / trial.parameter("launch ms"))
        broken("several-launches",
               "The time is that of several launches, and should be that of one.");
    else if (ratio > 1)
        broken("no-warm-up",
               "The first launch is timed, and it includes loading the kernel. Launch "
               "once to warm up, before the timing starts.");
}

void requireSharedTiles(Trial& trial) {
    const Launch total = totalOf(trial);
    const double loadsPerProduct = total.globalLoads / productsIn(trial);
    if (showsReuse(trial) && (loadsPerProduct > 0.6 || total.sharedLoads == 0))
        trial.brokenRules.push_back(
            {"no-reuse",
             fmt::format(
                 "Nothing is reused through shared memory. The kernel makes {:.2f} global "
                 "loads for each product; the plain one makes 2, and tiles of 16 make 0.13.",
                 loadsPerProduct)});
}

void requireRegisterTiles(Trial& trial) {
    requireSharedTiles(trial);
    if (!showsReuse(trial) || !trial.brokenRules.empty()) return;
    const Launch total = totalOf(trial);
    const double loadsPerProduct = total.sharedLoads / productsIn(trial);
    if (loadsPerProduct > 1.5)
        trial.brokenRules.push_back(
            {"no-register-tiles",
             fmt::format(
                 "Nothing is reused in registers: each product costs {:.2f} loads from shared "
                 "memory. Give each thread a square of results.",
                 loadsPerProduct)});
    else if (total.widestLoad <= sizeof(float))
        trial.warnings.push_back({"no-vector-loads",
                                  "It loads one float at a time. float4 loads "
                                  "would need a quarter of the instructions."});
}

}  // namespace lab::check
