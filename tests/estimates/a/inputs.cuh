// Makes the inputs of set a.
#pragma once

#include <vector>

#include "../timed.cuh"

// A device array whose elements are made from 24-bit pseudo-random numbers.
template <typename T, typename Make>
T* deviceArray(size_t count, Make make) {
    static unsigned state = 12345;
    std::vector<T> host(count);
    for (T& value : host) {
        state = state * 1664525u + 1013904223u;
        value = make(state >> 8);
    }
    T* device = nullptr;
    check(cudaMalloc(&device, count * sizeof(T)));
    check(cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}
