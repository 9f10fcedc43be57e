// Keeps the CPU's two loops in the kernel, believing that CUDA shares them among the threads.
// Adds into Mout with +=, though nothing set it to zero.
// Named: shared-cell, accumulates-into-output, one-thread
#include "exercises.hpp"

__global__ void Add_GPU(int rows, int cols, const float* A, const float* B, float* result) {
    // same as the CPU version, but runs in parallel
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < cols; j++) {
            result[i * cols + j] += A[i * cols + j] + B[i * cols + j];
        }
    }
}

void launchMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p, dim3 block) {
    dim3 gridSize(1, 1, 1);
    Add_GPU<<<gridSize, block>>>(n, p, M1, M2, Mout);
    cudaDeviceSynchronize();
}
