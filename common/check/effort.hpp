// Whether right results are real GPU work: made by kernels, and by many threads.
#pragma once

#include "check/child.hpp"

namespace lab::check {

// For a trial that has passed. It runs it once more, with the honest way to its results closed.
std::optional<Mistake> workOnTheHost(const Trial& trial, const Runner& runner);

// If the answer's own kernels keep only a few threads busy, in every one of these trials.
std::optional<Mistake> workInOneThread(const std::vector<Trial>& trials);

}  // namespace lab::check
