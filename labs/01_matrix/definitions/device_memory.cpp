// The copies to the device and back, around the sum of two matrices.
#include <fmt/format.h>

#include "cell_by_cell.hpp"
#include "device/buffer.hpp"
#include "exercises/exercises.hpp"

namespace lab::check::device_memory {
std::vector<std::string> calls(const Trial& t) {
    return {fmt::format("launchMatrixAdd _ _ _ {} {}", t.size("n"), t.size("p"))};
}

void standIn(const float* M1, const float* M2, float* Mout, int n, int p) {
    const DeviceBuffer<float> left(M1, n * p), right(M2, n * p);
    DeviceBuffer<float> sum(n * p);
    launchMatrixAdd(left.data(), right.data(), sum.data(), n, p, dim3(16, 16));
    copyToHost(Mout, sum.data(), sum.size());
}

Definition define() {
    return {.runs = Runs::ThroughDevice,
            .parameters = {"n", "p"},
            .cases = kHostCases,
            .model = addModel,
            .reference = addReference,
            .calls = calls,
            .standIns = {{addOnGpu, standIn}}};
}
}  // namespace lab::check::device_memory
