// Makes the inputs of set b.
#pragma once

#include <vector>

#include "../timed.cuh"

inline unsigned nextRandom() {
    static unsigned state = 2463534242u;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

template <typename T>
T* allocate(size_t count) {
    T* device;
    check(cudaMalloc(&device, count * sizeof(T)));
    return device;
}

template <typename T, typename Generate>
T* filled(size_t count, Generate generate) {
    std::vector<T> host(count);
    for (size_t i = 0; i < count; ++i) host[i] = generate(i);
    T* device = allocate<T>(count);
    check(cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

inline float randomUnit(size_t) { return (nextRandom() >> 8) / 16777216.0f; }
inline int ceilDiv(int a, int b) { return (a + b - 1) / b; }
