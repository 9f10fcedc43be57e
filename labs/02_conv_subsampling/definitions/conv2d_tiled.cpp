// The convolution, with a patch of the image in shared memory.
#include <fmt/format.h>

#include "convolution.hpp"

namespace lab::check::conv2d_tiled {
void review(Trial& trial) {
    if (trial.parameters != trial.exercise->cases.front() || trial.launches.empty()) return;
    double global = 0, shared = 0, constant = 0;
    for (const Launch& launch : trial.launches) {
        global += launch.globalLoads;
        shared += launch.sharedLoads;
        constant += launch.constantLoads;
    }
    const auto pixels = static_cast<double>(trial.resultCells());
    const double products = pixels * std::pow(trial.size("kernelSize"), 2);
    if (shared == 0 || global > (constant == 0 ? 1.5 : 0.5) * products)
        trial.mistakes.push_back(
            {"no-reuse",
             fmt::format("The image is not reused through shared memory. Each output pixel "
                         "costs {:.0f} global loads, and with a shared patch it costs about 2.",
                         global / pixels)});
    else if (constant == 0)
        trial.warnings.push_back(
            {"no-constant-memory", "The filters are not read from constant memory."});
}

Definition define() { return convDefinition(review); }
}  // namespace lab::check::conv2d_tiled
