// Makes the inputs of set c.
#pragma once

#include <cstdint>
#include <vector>

#include "../timed.cuh"

// A device array whose element i is make(i, 24 pseudo-random bits).
template <typename T, typename Make>
T* upload(size_t count, Make make) {
    std::vector<T> host(count);
    uint32_t state = 2463534242u;
    for (size_t i = 0; i < count; ++i) {
        state = state * 1664525u + 1013904223u;
        host[i] = static_cast<T>(make(i, state >> 8));
    }
    T* device;
    check(cudaMalloc(&device, count * sizeof(T)));
    check(cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

template <typename T>
T* zeros(size_t count) {
    T* device;
    check(cudaMalloc(&device, count * sizeof(T)));
    check(cudaMemset(device, 0, count * sizeof(T)));
    return device;
}

template <typename... T>
void release(T*... pointers) {
    (check(cudaFree(pointers)), ...);
}

inline float unit(size_t, uint32_t bits) { return bits / 16777216.0f; }
inline int blocksFor(int count, int size) { return (count + size - 1) / size; }
