// The card's flags, limits and cache preference.
#pragma once

namespace sim {

void resetTuning();

}  // namespace sim
