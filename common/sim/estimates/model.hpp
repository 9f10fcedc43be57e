// From what a launch asks of the card to how long that takes. docs/estimates.md has it in words.
#pragma once

#include "estimates/sample.hpp"

namespace sim {

enum class Limit : std::uint8_t {
    launch,
    blockStarts,
    latency,
    arithmetic,
    doubles,
    special,
    tensor,
    constant,
    barriers,
    l1,
    shared,
    l2,
    dram,
    atomics,
};
constexpr std::size_t kLimits = static_cast<std::size_t>(Limit::atomics) + 1;

struct Prediction {
    double& operator[](Limit which) { return alone[static_cast<std::size_t>(which)]; }
    double operator[](Limit which) const { return alone[static_cast<std::size_t>(which)]; }

    double ms = 0;
    std::array<double, kLimits> alone{};  // the milliseconds that each limit would take by itself
    Limit limit = Limit::launch;

    Tally all;
    Occupancy fit;
    double workingBlocks = 0;
    double occupancy = 0;
    double leastBytes = 0;
};

Prediction predict(const MeasuredCard& card, const Sample& sample, const BlockMeter& meter);

}  // namespace sim
