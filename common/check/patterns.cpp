// Patterns in wrong values that mean much the same in any exercise.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "check/diagnose.hpp"

namespace lab::check {
namespace {

constexpr std::size_t kFewestCells = 3;  // fewer could show any pattern by chance

std::vector<std::size_t> writtenCells(const Matrix& matrix) {
    std::vector<std::size_t> cells;
    for (std::size_t cell = 0; cell < matrix.size(); ++cell)
        if (matrix.isWritten(cell) && !std::isnan(matrix.expected[cell])) cells.push_back(cell);
    return cells;
}

template <typename Holds>
bool inEveryCell(const Matrix& matrix, Holds holds) {
    return std::ranges::all_of(writtenCells(matrix), holds);
}

// How many cells one step along `axis` skips.
std::size_t strideOf(const Matrix& matrix, std::size_t axis) {
    return elementCount(
        Shape(matrix.shape.begin() + static_cast<int>(axis) + 1, matrix.shape.end()));
}

std::size_t indexAlong(const Matrix& matrix, std::size_t axis, std::size_t cell) {
    return cell / strideOf(matrix, axis) % matrix.shape[axis];
}

bool isWhole(double value) { return std::isfinite(value) && value == std::trunc(value); }

// The one number that the right values were all multiplied by.
std::optional<double> factorIn(const Matrix& matrix) {
    double cross = 0;
    double square = 0;
    for (const std::size_t cell : writtenCells(matrix)) {
        cross += matrix.obtained[cell] * matrix.expected[cell];
        square += matrix.expected[cell] * matrix.expected[cell];
    }
    const double factor = cross / square;
    const bool fits = inEveryCell(matrix, [&](std::size_t cell) {
        return std::abs(matrix.obtained[cell] / factor - matrix.expected[cell]) <=
               2 * matrix.tolerance;
    });
    return fits ? std::optional(factor) : std::nullopt;
}

std::optional<Mistake> constantFactor(const Trials& trials, int index) {
    std::vector<double> factors;
    for (const Trial* trial : trials) {
        const std::optional<double> factor = factorIn(trial->matrices[index]);
        if (!factor) return std::nullopt;
        factors.push_back(*factor);
    }
    const auto factorIs = [&](auto expected) {
        for (std::size_t i = 0; i < trials.size(); ++i)
            if (std::abs(factors[i] / expected(*trials[i]) - 1) > 1e-3) return false;
        return true;
    };
    const Trial& first = *trials.front();
    const std::string every = fmt::format("Every value of `{}`", first.matrices[index].name);
    if (factorIs([](auto&) { return -1.0; }))
        return Mistake{"wrong-sign", every + " has the wrong sign."};
    for (std::size_t s = 0; s < first.sizes.size() && trials.size() > 1; ++s) {
        const std::string& size = first.sizes[s].name;
        if (factorIs([&](const Trial& trial) { return 1.0 * trial.sizes[s].value; }))
            return Mistake{"constant-factor",
                           fmt::format("{} is {} times too large.", every, size)};
        if (factorIs([&](const Trial& trial) { return 1.0 / trial.sizes[s].value; }))
            return Mistake{"constant-factor",
                           fmt::format("{} is divided by {}, and should not be.", every, size)};
    }
    return Mistake{"constant-factor",
                   fmt::format("{} is {:.4g} times the right one: a factor or a division is wrong.",
                               every, factors.front())};
}

bool repeatsAlong(const Matrix& matrix, std::size_t axis) {
    return writtenCells(matrix).size() == matrix.size() &&
           inEveryCell(matrix, [&](std::size_t cell) {
               const std::size_t first =
                   cell - indexAlong(matrix, axis, cell) * strideOf(matrix, axis);
               return matrix.holds(cell, matrix.obtained[first]);
           });
}

bool isRightOnlyAtFirst(const Matrix& matrix, std::size_t axis) {
    std::size_t firstCells = 0;
    std::size_t laterWrong = 0;
    for (std::size_t cell = 0; cell < matrix.size(); ++cell) {
        const bool first = indexAlong(matrix, axis, cell) == 0;
        if (first && !matrix.isRight(cell)) return false;
        firstCells += first && matrix.expected[cell] != 0 ? 1 : 0;
        laterWrong += matrix.isRight(cell) ? 0 : 1;
    }
    return firstCells > 0 && laterWrong >= firstCells / 2;
}

// Whether most wrong cells are the right value plus the cell before.
bool carriesOver(const Matrix& matrix) {
    std::size_t wrong = 0;
    std::size_t carried = 0;
    for (const std::size_t cell : writtenCells(matrix)) {
        if (matrix.isRight(cell)) continue;
        ++wrong;
        if (cell > 0 && matrix.holds(cell, matrix.obtained[cell - 1] + matrix.expected[cell]))
            ++carried;
    }
    return 2 * carried > wrong;
}

bool isShuffled(const Matrix& matrix) {
    std::vector<double> expected = matrix.expected;
    std::erase_if(expected, [](double value) { return std::isnan(value); });
    std::ranges::sort(expected);
    return inEveryCell(matrix, [&](std::size_t cell) {
        const auto nearest =
            std::ranges::lower_bound(expected, matrix.obtained[cell] - matrix.tolerance);
        return nearest != expected.end() && matrix.holds(cell, *nearest);
    });
}

bool sameResults(const Trial& a, const Trial& b) {
    for (std::size_t i = 0; i < a.matrices.size(); ++i)
        if (a.matrices[i].isResult() && a.matrices[i].obtained != b.matrices[i].obtained)
            return false;
    return true;
}

}  // namespace

std::optional<Mistake> mistakeInValues(const Trials& wrong, int index) {
    const Trials trials = those(wrong, [&](const Trial& trial) {
        return writtenCells(trial.matrices[index]).size() >= kFewestCells;
    });
    if (trials.empty()) return std::nullopt;
    const Matrix& first = trials.front()->matrices[index];
    const auto always = [&](auto holds) {
        return std::ranges::all_of(
            trials, [&](const Trial* trial) { return holds(trial->matrices[index]); });
    };
    const auto everyValue = [&](auto holds) {
        return always([&](const Matrix& m) {
            return inEveryCell(m, [&](std::size_t cell) { return holds(m.obtained[cell]); });
        });
    };

    if (everyValue([](float value) { return value == 0; }))
        return Mistake{
            "integer-arithmetic",
            fmt::format("Every value of `{}` is exactly 0, as when a float passes through "
                        "an int, or one int is divided by another, as in 1 / 4.",
                        first.name)};
    if (everyValue([](float value) { return std::isfinite(value) && std::abs(value) > 1e30F; }))
        return Mistake{"unset-variable", fmt::format("Every value of `{}` is enormous, as when a "
                                                     "sum is declared without a starting value.",
                                                     first.name)};
    const bool fractional = !std::ranges::all_of(first.expected, isWhole);
    if (fractional &&
        everyValue([](float value) { return isWhole(4.0 * value) && std::abs(value) < 1e5; }))
        return Mistake{"int-accumulator",
                       fmt::format("The values of `{}` have lost their fractions: a sum or a "
                                   "variable is an int. Make it a float.",
                                   first.name)};
    if (std::optional<Mistake> mistake = constantFactor(trials, index)) return mistake;

    if (always(carriesOver))
        return Mistake{
            "sum-not-reset",
            "The sum is not set back to 0 for each cell, so it carries on from the last."};
    for (std::size_t axis = 0; axis < first.shape.size(); ++axis) {
        const std::string& name = first.axes[axis];
        if (always([&](const Matrix& m) { return m.shape[axis] == 1; })) continue;
        if (always([&](const Matrix& m) { return repeatsAlong(m, axis); }))
            return Mistake{
                "missing-offset",
                fmt::format("`{0}` is the same for every {1}: an index leaves out the {1}.",
                            first.name, name)};
        if (first.shape.size() > 1 && always([&](const Matrix& m) {
                return m.shape[axis] > 1 && isRightOnlyAtFirst(m, axis);
            }))
            return Mistake{"wrong-stride",
                           fmt::format("`{0}` is right for the first {1} and wrong after it: the "
                                       "{1}'s offset has the wrong stride in some index.",
                                       first.name, name)};
    }
    if (always(isShuffled))
        return Mistake{"wrong-index", fmt::format("`{}` has right values in wrong places: the "
                                                  "arithmetic is right, and an index is not.",
                                                  first.name)};
    return std::nullopt;
}

std::optional<Mistake> ignoredInput(const Trial& trial, const Probe& probe) {
    for (std::size_t index = 0; index < trial.matrices.size(); ++index) {
        const Matrix& input = trial.matrices[index];
        if (input.role != Role::Input || std::ranges::all_of(input.initial, isWhole)) continue;
        const auto hasNoEffect = [&](auto chosen) {
            Trial changed = trial;
            for (std::size_t cell = 0; cell < input.size(); ++cell)
                if (chosen(cell))
                    changed.matrices[index].initial[cell] *= 0.25 + 0.125 * (cell % 5);
            return sameResults(probe(changed), trial);
        };
        if (hasNoEffect([](std::size_t) { return true; }))
            return Mistake{"input-ignored",
                           fmt::format("`{}` has no effect on the result.", input.name)};
        for (std::size_t axis = 0; input.indexed && axis < input.shape.size(); ++axis) {
            const auto afterFirst = [&](std::size_t cell) {
                return indexAlong(input, axis, cell) > 0;
            };
            if (input.shape[axis] > 1 && hasNoEffect(afterFirst))
                return Mistake{
                    "input-ignored",
                    fmt::format("Only the first {0} of `{1}` has any effect. A loop or an "
                                "offset for the {0} is missing.",
                                input.axes[axis], input.name)};
        }
    }
    return std::nullopt;
}

}  // namespace lab::check
