// What the benchmarks of `./lab calibrate` share. Each prints a constant of the card on a line.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

inline void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
}

inline void report(const char* constant, double value) {
    std::printf("%s %.4g\n", constant, value);
}

// The median time of some work, between two events and after a warm-up.
template <typename Work>
double microseconds(Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    work();
    std::array<float, 9> runs{};
    for (float& milliseconds : runs) {
        cudaEventRecord(start);
        work();
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&milliseconds, start, stop);
    }
    check(cudaGetLastError());
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    std::sort(runs.begin(), runs.end());
    return 1000.0 * runs[runs.size() / 2];
}

// What one more round adds to work(rounds). The cost of the launch cancels out.
template <typename Work>
double microsecondsEach(int rounds, Work work) {
    const double once = microseconds([&] { work(rounds); });
    return (microseconds([&] { work(2 * rounds); }) - once) / rounds;
}

constexpr int kWarp = 32;
constexpr int kBlock = 256;
constexpr size_t kMebibyte = 1 << 20;
constexpr size_t kMemoryBytes = 1024 * kMebibyte;

struct Gpu {
    cudaDeviceProp properties;
    double cyclesPerMicrosecond;
    float* memory;  // kMemoryBytes of zeros

    int multiprocessors() const { return properties.multiProcessorCount; }
    int warpsEach() const { return properties.maxThreadsPerMultiProcessor / kWarp; }
    // So many blocks of kBlock threads fill the card.
    int fullGrid() const { return multiprocessors() * warpsEach() * kWarp / kBlock; }

    template <typename Work>
    double cyclesEach(int rounds, Work work) const {
        return microsecondsEach(rounds, work) * cyclesPerMicrosecond;
    }
    // For work that fills the card: how long one warp's round keeps its multiprocessor busy.
    template <typename Work>
    double cyclesEachWarp(int rounds, Work work) const {
        return cyclesEach(rounds, work) / warpsEach();
    }
    // For work that a unit outside the multiprocessors limits: how long one warp's round takes it.
    template <typename Work>
    double nanosecondsEachWarp(int rounds, Work work) const {
        return 1000 * microsecondsEach(rounds, work) / warpsEach() / multiprocessors();
    }
};

void measureLaunches(const Gpu& gpu);
void measureArithmetic(const Gpu& gpu);
void measureMemory(const Gpu& gpu);
void measureAtomics(const Gpu& gpu);
