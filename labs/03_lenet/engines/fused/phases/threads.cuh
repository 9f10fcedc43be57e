// The shape of a block. It is kThreadsPerImage wide, and one or two high: threadIdx.x says which
// part of an image a thread works on, and threadIdx.y which of two images.
#pragma once

#include "engines/fused/job.hpp"

namespace lab::lenet::fused {

constexpr int kThreadsPerImage = 256;
constexpr int kWarpSize = 32;
constexpr unsigned kWholeWarp = 0xffffffffU;

// This is threadIdx.x, read in a way that the compiler may not move. Otherwise it works out every
// address of every layer once, before the loop over steps, and has no registers to keep them in.
__device__ __forceinline__ unsigned threadInImage() {
    unsigned thread = threadIdx.x;
    asm volatile("" : "+r"(thread));
    if (thread >= kThreadsPerImage) __builtin_unreachable();  // lets it drop needless checks
    return thread;
}

__device__ __forceinline__ int threadInBlock() {
    if (threadIdx.y >= 2) __builtin_unreachable();
    return threadIdx.y * kThreadsPerImage + threadInImage();
}

__device__ __forceinline__ int warpInBlock() { return threadInBlock() / kWarpSize; }

__device__ __forceinline__ int laneInWarp() { return threadInImage() % kWarpSize; }

}  // namespace lab::lenet::fused
