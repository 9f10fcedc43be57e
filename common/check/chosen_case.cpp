#include "check/chosen_case.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "check/model.hpp"
#include "core/error.hpp"
#include "core/print.hpp"

namespace lab::check {
namespace {

constexpr int kLargestSize = 100'000;
constexpr int kLargestPlannedSize = 100'000'000;
constexpr int kMostCells = 500'000;  // of all arrays together
constexpr std::size_t kMostReads = 20'000'000;

bool hasNoFraction(double value) { return value == std::trunc(value); }

Case parametersOf(const Definition& exercise, const ChosenCase& chosen, int largest) {
    const std::vector<std::string>& names = exercise.parameters;
    Case parameters = exercise.cases.at(1);
    for (const auto& [name, value] : chosen.sizes) {
        const std::size_t place = std::ranges::find(names, name) - names.begin();
        if (place == names.size())
            throw UserError("--size {}: {} has only {}", name, exercise.name,
                            fmt::join(names, ", "));
        const auto isCounted = [&](const Case& each) {
            return hasNoFraction(each[place]) && each[place] >= 0;
        };
        if (value == 0 && name.starts_with("block."))
            throw UserError("--size {}: a block's sides are at least 1", name);
        const bool fits = std::ranges::all_of(exercise.cases, isCounted)
                              ? hasNoFraction(value) && value >= 0 && value <= largest
                              : std::abs(value) <= largest;
        if (!fits)
            throw UserError("--size {}={:g}: it cannot be that. A size is a whole number up to {}.",
                            name, value, withCommas(largest));
        parameters[place] = value;
    }
    return parameters;
}

void requireRoom(const Trial& plan) {
    double cells = 0;
    for (const Matrix& matrix : plan.matrices) {
        double ofMatrix = 1;
        for (const int extent : matrix.shape) ofMatrix *= std::max(extent, 0);
        if (ofMatrix == 0)
            throw UserError("at {}, `{}` would have no cells", plan.describe(), matrix.name);
        cells += ofMatrix;
    }
    if (cells > kMostCells)
        throw UserError("at {}, the arrays have over {} cells, which is the most for a check",
                        plan.describe(), withCommas(kMostCells));
}

// The simulator would stop even a right answer.
void requireLittleWork(const Trial& trial) {
    std::size_t reads = 0;
    Model::follow(trial, {}, std::nullopt,
                  [&](const Store& store) { return (reads += store.reads.size()) <= kMostReads; });
    if (reads > kMostReads)
        throw UserError("at {}, there is too much arithmetic for a check", trial.describe());
}

void setInput(Trial& trial, const std::string& name, const std::vector<double>& values) {
    std::vector<std::string> inputs;
    for (const Matrix& matrix : trial.matrices)
        if (matrix.role != Role::Output) inputs.push_back(matrix.name);
    if (std::ranges::count(inputs, name) == 0)
        throw UserError("--input {}: the inputs of {} are: {}", name, trial.exercise->name,
                        inputs.empty() ? "none" : fmt::to_string(fmt::join(inputs, ", ")));
    Matrix& matrix = trial.matrix(name);
    if (values.size() != 1 && values.size() != matrix.size())
        throw UserError(
            "--input {} has {} values, and at {} it needs {} ({}). Set its size with --size, and "
            "write a fraction with a point, as in 0.5.",
            name, values.size(), trial.describe(), matrix.size(), toString(matrix.shape));
    if (std::ranges::all_of(matrix.initial, hasNoFraction) &&
        !std::ranges::all_of(values, hasNoFraction))
        throw UserError("--input {}: it holds whole numbers only", name);
    for (std::size_t cell = 0; cell < matrix.size(); ++cell)
        matrix.initial[cell] = static_cast<float>(values[cell % values.size()]);
}

}  // namespace

Trial planTrial(const Definition& exercise, const ChosenCase& chosen) {
    return planTrial(exercise, parametersOf(exercise, chosen, kLargestPlannedSize));
}

Trial makeTrial(const Definition& exercise, const ChosenCase& chosen, std::uint64_t seed) {
    const Case parameters = parametersOf(exercise, chosen, kLargestSize);
    requireRoom(planTrial(exercise, parameters));
    Trial trial = drawTrial(exercise, parameters, seed);
    for (const auto& [name, values] : chosen.inputs) setInput(trial, name, values);
    requireLittleWork(trial);
    computeExpected(trial);
    return trial;
}

}  // namespace lab::check
