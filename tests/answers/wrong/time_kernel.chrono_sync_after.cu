// Uses the host clock and reads it before waiting for the launch.
// There is no warm-up launch.
// Returns seconds instead of milliseconds.
// Named: no-wait
#include "exercises.hpp"

#include <chrono>

float timeMatrixMult(const float* M1, const float* M2, float* Mout, int n, dim3 block) {
    using Clock = std::chrono::high_resolution_clock;
    const auto t0 = Clock::now();
    launchMatrixMult(M1, M2, Mout, n, n, n, block);
    const std::chrono::duration<float> elapsed = Clock::now() - t0;
    cudaDeviceSynchronize();
    return elapsed.count();
}
