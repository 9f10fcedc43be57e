// How many blocks of a launch a multiprocessor holds at once.
#pragma once

#include <algorithm>
#include <cmath>

#include "estimates/card.hpp"
#include "runtime/block.hpp"

namespace sim {

struct Occupancy {
    Occupancy() = default;

    // Only nvcc knows a kernel's registers. What the host's compiler keeps on the stack is a guide.
    Occupancy(const MeasuredCard& card, const Launch& launch, double frameBytes) {
        constexpr double kUsualRegisters = 32;
        constexpr double kMostRegisters = 255;
        constexpr double kWordsOfAnyFrame = 24;
        constexpr double kReservedShared = 1024;

        const dim3 block = launch.record.block;
        threads = block.x * block.y * block.z;
        warps = std::ceil(threads / kWarpSize);
        sharedBytes = kReservedShared + static_cast<double>(launch.dynamicSharedBytes +
                                                            launch.attributes.staticSharedBytes);
        registers = std::clamp(frameBytes / 4 - kWordsOfAnyFrame, kUsualRegisters, kMostRegisters);
        registers = std::floor(std::min(registers, card.registers / warps / kWarpSize));
        const double room =
            std::min({card.blocks, card.warps / warps, card.sharedBytes / sharedBytes,
                      card.registers / (registers * warps * kWarpSize)});
        blocks = std::max(std::floor(room), 1.0);
    }

    double threads = 0, warps = 0, sharedBytes = 0;  // of a block
    double registers = 0;                            // of a thread
    double blocks = 0;
};

}  // namespace sim
