// The copies to the device and back, around the sum of two matrices.
#include <fmt/core.h>

#include "cell_by_cell.hpp"

namespace lab::check::device_memory {
std::vector<std::string> calls(const Trial& t) {
    return {fmt::format("launchMatrixAdd _ _ _ {} {}", t.size("n"), t.size("p"))};
}

Definition define() {
    return {.runs = Runs::ThroughDevice,
            .parameters = {"n", "p"},
            .cases = kHostCases,
            .model = addModel,
            .reference = addReference,
            .calls = calls};
}
}  // namespace lab::check::device_memory
