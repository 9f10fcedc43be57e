// nvcc reads a file twice, and defines __CUDA_ARCH__ only when it reads it for the device.
#pragma once

#include <string>

#include "tokens.hpp"

namespace simcc {

bool mentionsArch(const Tokens& tokens);

// One file with the host's functions from the first reading and the device's from the second.
// A __host__ __device__ function gets both bodies, and chooses between them as it runs.
std::string mergeReadings(const Tokens& host, const Tokens& device);

}  // namespace simcc
