// The constants of a real card, as `./lab calibrate` measures them.
//
// Cycles are those of one multiprocessor. An operation's `cycles` is how long one warp's
// instruction keeps its unit busy, and its `latency` how long the warp then waits for the result.
#pragma once

#include <array>
#include <sim/listing.hpp>
#include <string>

namespace sim {

struct Price {
    double cycles = 0;
    double latency = 0;
};

struct MeasuredCard {
    MeasuredCard();  // the one that SIM_CARD names

    const Price& priceOf(cuda_sim::Operation operation) const {
        return prices[static_cast<std::size_t>(operation)];
    }
    double toMs(double cycles) const { return cycles / clockMhz / 1000; }

    std::string name;
    double multiprocessors, clockMhz, l2Bytes, copyEngines;
    double warps, blocks, registers, sharedBytes, l1Bytes;  // that a multiprocessor holds

    double launchUs, queuedLaunchUs;  // the second, behind other work in its stream
    Price blockStart;
    double warpStartCycles;

    std::array<Price, cuda_sim::kOperationCount> prices;
    Price barrier;
    double branchLatency;

    Price l1, shared;
    double constantCycles, l2Latency, dramLatency;
    double missLineCycles, storeSectorCycles, storeLineCycles;    // from a multiprocessor to L2
    double readSectorNs, readLineNs, writeSectorNs, writeLineNs;  // in L2, for the whole card
    double dramGbps;

    double atomicNs, floatAtomicNs;  // one step on a busy address
    double spreadAtomicNs;           // one sector, when the addresses are far apart
    Price sharedFloatAtomic;
    double busySharedFloatAtomicCycles;

    double copyUs, pinnedGbps, pageableToDeviceGbps, pageableToHostGbps;
};

}  // namespace sim
