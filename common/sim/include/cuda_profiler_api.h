// These tell NVIDIA's profilers what to record. With no profiler they do nothing, as on a GPU.
#pragma once

#include "driver_types.h"

inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }
