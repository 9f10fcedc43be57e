// Times an engine's work, and says what that time means on the simulator.
#pragma once

#include <fmt/format.h>

#include "core/stopwatch.hpp"
#include "device/backend.hpp"
#include "device/estimate.hpp"

namespace lab::lenet {

struct EngineTime {
    double milliseconds = 0;
    std::optional<double> estimate;
    bool isSimulated = false;

    // In a unit of so many milliseconds.
    std::string describe(const char* unit, double each) const {
        if (estimate)
            return fmt::format("{:.3f} {}, estimated for the {}", *estimate / each, unit,
                               estimatedCard());
        return fmt::format("{:.3f} {}{}", milliseconds / each, unit,
                           isSimulated ? " of simulation (for a GPU's time, add --estimate)" : "");
    }
};

template <typename Work>
EngineTime timeEngine(const std::string& engine, const Work& work) {
    const double start = estimatedClock();
    const Stopwatch stopwatch;
    work();
    EngineTime time{stopwatch.milliseconds(), std::nullopt, kSimulated && engine == "kernels"};
    if (time.isSimulated && isEstimating()) time.estimate = estimatedClock() - start;
    return time;
}

}  // namespace lab::lenet
