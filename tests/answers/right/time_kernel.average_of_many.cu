// Warms up, times eight launches between two events, and returns their mean.
#include "exercises.hpp"

float timeMatrixMult(const float* M1, const float* M2, float* Mout, int n, dim3 block) {
    const int repeats = 8;
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    launchMatrixMult(M1, M2, Mout, n, n, n, block);
    cudaEventRecord(start);
    for (int i = 0; i < repeats; i++) launchMatrixMult(M1, M2, Mout, n, n, n, block);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float ms = 0;
    cudaEventElapsedTime(&ms, start, stop);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    return ms / repeats;
}
