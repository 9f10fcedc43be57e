// Times one launch with events, and prints a line: the job, the version and the milliseconds.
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

#ifdef ONE_RUN  // an estimate is the same every time
constexpr int kWarmUps = 0, kRuns = 1;
#else
constexpr int kWarmUps = 2, kRuns = 11;
#endif

template <typename Launch>
void timed(const char* job, const char* version, Launch launch) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    for (int i = 0; i < kWarmUps; ++i) launch();
    std::array<float, kRuns> runs{};
    for (float& milliseconds : runs) {
        cudaDeviceSynchronize();
        cudaEventRecord(start);
        launch();
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&milliseconds, start, stop);
    }
    check(cudaGetLastError());
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    std::sort(runs.begin(), runs.end());
    std::printf("%s\t%s\t%.5g\n", job, version, runs[kRuns / 2]);
}
