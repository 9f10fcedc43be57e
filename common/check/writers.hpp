// How the writes to one result are spread over its cells and over the threads.
#pragma once

#include "check/flow.hpp"

namespace lab::check {

struct Writers {
    Writers(const Flow& flow, int result, std::size_t cells);

    bool leaveGaps() const { return cellsWritten < cells; }
    bool writeEachOnce() const { return outside == 0 && writes == cellsWritten; }
    // On average, a written cell has two writers or more.
    bool crowdTogether() const { return cellsWritten > 0 && writes - outside >= 2 * cellsWritten; }
    // Whatever the indices, so few threads with one write each cannot fill the result.
    bool areTooFew() const {
        return mostOfAThread == 1 && writeEachOnce() && threadsLaunched > 0 &&
               threadsLaunched < static_cast<double>(cells);
    }
    bool oneWritesMost() const { return mostOfAThread > 2 && 2 * mostOfAThread >= cells; }

    std::size_t cells;
    std::size_t writes = 0;   // one for each thread and place
    std::size_t outside = 0;  // of those
    std::size_t cellsWritten = 0;
    std::size_t placesWritten = 0;  // outside too
    std::size_t threads = 0;
    std::size_t mostOfAThread = 0;
    double threadsLaunched = 0;   // by the launches that wrote
    double leastJob = 0;          // of those launches
    bool hasStrayLaunch = false;  // one writes only outside, which is no fault of its guard
    const Trace::Launch* lastLaunch = nullptr;
    bool lastLaunchRepeats = false;  // each cell that it writes has several writers in it
};

}  // namespace lab::check
