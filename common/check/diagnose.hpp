// From failed trials to the names of the mistakes. It names one only when the evidence fits.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "check/verdict.hpp"

namespace lab::check {

using Trials = std::vector<const Trial*>;

template <typename Keep>
Trials those(Trials trials, Keep keep) {
    std::erase_if(trials, [&](const Trial* trial) { return !keep(*trial); });
    return trials;
}

// Runs one more trial, to test a guess.
using Probe = std::function<Trial(const Trial&)>;

// Fills in the verdict's mistakes and evidence.
void diagnose(Verdict& verdict, const Probe& probe, std::uint64_t seed);

// Adds a mistake, unless the list has one with that id.
void addOnce(std::vector<Mistake>& mistakes, const Mistake& mistake);

// ---- findings.cpp: what the simulator's findings mean in an exercise

std::optional<Mistake> mistakeBehind(const Finding& finding, const Trial& trial);

// Whether the outputs of a trial with this finding still say anything about the arithmetic.
bool spoilsOutputs(const Finding& finding);

// ---- coverage.cpp: what the cells that were never written say

std::optional<Mistake> mistakeInCoverage(const Trials& all, int index);

// Whether the launch was a whole number of blocks short of the data, or over it.
bool hasRoundingFault(const Trial& trial);

// ---- sizes.cpp: what the sizes that work have in common. The first trial is one of them.

using Works = std::function<bool(const Trial&)>;
std::optional<Mistake> mistakeInSizes(const std::vector<Trial>& trials, const Works& works,
                                      const std::function<Trial(const Case&)>& tryCase);

// ---- patterns.cpp: what wrong values say, where no known mistake gives them

std::optional<Mistake> mistakeInValues(const Trials& wrong, int index);
std::optional<Mistake> ignoredInput(const Trial& trial, const Probe& probe);

}  // namespace lab::check
