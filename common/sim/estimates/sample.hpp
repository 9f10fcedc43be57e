// Chooses which blocks of a launch to measure, and scales what they did to the whole grid.
//
// Blocks are taken from all over the grid, until enough are seen or the simulator has done its
// share of work. A few long blocks can use all of that. To learn how many others are long too, and
// how many leave at a guard, more are then started and abandoned.
#pragma once

#include "estimates/block_meter.hpp"

namespace sim {

// A whole launch.
struct Sample {
    Tally longBlocks, shortBlocks;
    Cycles longestBlock;
    std::uint64_t blocksMeasured = 0;
    bool isIntact = true;  // no block was abandoned, so the rest can still give the right results

    double work() const { return longBlocks.work + shortBlocks.work; }
};

struct SampleTerms {
    double affordable;  // no block is abandoned if the launch seems to take no more work than this
    bool isBrief;       // a few blocks will do
    bool lacksData;     // an earlier launch was not computed
};

Sample takeSample(Grid& grid, BlockMeter& meter, const SampleTerms& terms);

}  // namespace sim
