// The simulated card, whose limits the launches and the checks apply.
#pragma once

#include <driver_types.h>

namespace sim {

struct Card : cudaDeviceProp {
    static constexpr int clockRate = cuda_sim::kClockKilohertz;  // not the deprecated one
};

inline constexpr Card kCard{};

}  // namespace sim
