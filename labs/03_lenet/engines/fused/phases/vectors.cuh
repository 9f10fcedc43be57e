// Moves floats two or four at a time. A scheduler issues one instruction a cycle, so each load
// saved is room for one more multiply-add. The memory must be aligned to 8 or 16 bytes.
#pragma once

#include "engines/fused/phases/threads.cuh"

namespace lab::lenet::fused {

template <int N>
__device__ __forceinline__ void loadPairs(float (&to)[N], const float* from) {
#pragma unroll
    for (int i = 0; i < N; i += 2) {
        const float2 pair = *reinterpret_cast<const float2*>(from + i);
        to[i] = pair.x;
        to[i + 1] = pair.y;
    }
}

template <int N>
__device__ __forceinline__ void loadQuads(float (&to)[N], const float* from) {
#pragma unroll
    for (int i = 0; i < N; i += 4) {
        const float4 quad = *reinterpret_cast<const float4*>(from + i);
        to[i] = quad.x;
        to[i + 1] = quad.y;
        to[i + 2] = quad.z;
        to[i + 3] = quad.w;
    }
}

__device__ __forceinline__ void storePair(float* to, float first, float second) {
    *reinterpret_cast<float2*>(to) = make_float2(first, second);
}

__device__ __forceinline__ void storeQuad(float* to, const float (&from)[4]) {
    *reinterpret_cast<float4*>(to) = make_float4(from[0], from[1], from[2], from[3]);
}

__device__ __forceinline__ void addScaled(float (&sums)[4], const float (&quad)[4], float scale) {
#pragma unroll
    for (int i = 0; i < 4; ++i) sums[i] += quad[i] * scale;
}

__device__ __forceinline__ void addQuad(float (&sums)[4], const float* from) {
    float quad[4];
    loadQuads(quad, from);
    addScaled(sums, quad, 1);
}

// `Threads` neighbouring threads, a warp or more, copy one object. All the loads come before the
// first store, so that they travel together.
template <int Threads, typename T>
__device__ __forceinline__ void copyTogether(T& to, const T& from) {
    constexpr int kQuads = sizeof(T) / sizeof(float4);
    constexpr int kPerThread = divideUp(kQuads, Threads);
    const int first = threadInBlock() % Threads;
    float4 quads[kPerThread] = {};
#pragma unroll
    for (int i = 0; i < kPerThread; ++i) {
        const int quad = first + i * Threads;
        if (quad < kQuads) quads[i] = reinterpret_cast<const float4*>(&from)[quad];
    }
#pragma unroll
    for (int i = 0; i < kPerThread; ++i) {
        const int quad = first + i * Threads;
        if (quad < kQuads) reinterpret_cast<float4*>(&to)[quad] = quads[i];
    }
}

template <int Threads, typename T>
__device__ __forceinline__ void clearTogether(T& object) {
    for (int quad = threadInBlock() % Threads; quad < sizeof(T) / sizeof(float4); quad += Threads)
        reinterpret_cast<float4*>(&object)[quad] = make_float4(0, 0, 0, 0);
}

// Each of `Lanes` neighbouring threads gets the sum of their values.
template <int Lanes, typename T>
__device__ __forceinline__ T sumOverLanes(T value) {
#pragma unroll
    for (int distance = Lanes / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(kWholeWarp, value, distance);
    return value;
}

}  // namespace lab::lenet::fused
