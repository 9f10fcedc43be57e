// Puts a prediction into words: what limits the launch, on which lines, and what would help.
#pragma once

#include <sim/estimates.hpp>

#include "estimates/model.hpp"

namespace sim {

// `lines` are those of the prediction's tally.
Estimate explain(const MeasuredCard& card, const Prediction& prediction,
                 const std::vector<SourceLine>& lines);

}  // namespace sim
