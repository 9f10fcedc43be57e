// Times with std::chrono, after a warm-up, waiting for the device before each reading of the clock.
#include "exercises.hpp"

#include <chrono>

float timeMatrixMult(const float* M1, const float* M2, float* Mout, int n, dim3 block) {
    launchMatrixMult(M1, M2, Mout, n, n, n, block);
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    launchMatrixMult(M1, M2, Mout, n, n, n, block);
    cudaDeviceSynchronize();
    auto stop = std::chrono::steady_clock::now();
    return std::chrono::duration<float, std::milli>(stop - start).count();
}
