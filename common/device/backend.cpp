#include "device/backend.hpp"

#include "core/error.hpp"
#include "device/check.hpp"
#include "device/estimate.hpp"

namespace lab {

void requireDevice() {
    int devices = 0;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    if (status == cudaSuccess && devices > 0) return;
    throw UserError(
        "this is the CUDA build, and it found no GPU ({}). To run on the CPU simulator, use "
        "./lab with --backend sim, or CMake with -DLABS_BACKEND=sim.",
        cudaGetErrorString(status));
}

std::string deviceName() {
    if (kSimulated) return "CPU simulator";
    requireDevice();
    cudaDeviceProp properties{};
    checkCuda(cudaGetDeviceProperties(&properties, 0), "asking for the GPU's name");
    return properties.name;
}

std::string describeBackend() {
    if (isEstimating()) return "sim, the CPU simulator, with estimates for the " + estimatedCard();
    return kSimulated ? "sim, the CPU simulator (its times are not a GPU's)"
                      : "cuda, on " + deviceName();
}

}  // namespace lab
