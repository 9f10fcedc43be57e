// A block a row, but the index ignores blockIdx.
// Named: grid-mismatch
#include "exercises.hpp"

__global__ void cudaMatrixAdd(const float* A, const float* B, float* C) {
    int k = threadIdx.x;
    C[k] = A[k] + B[k];
}

void launchMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p, dim3 block) {
    cudaMatrixAdd<<<n, p>>>(M1, M2, Mout);
}
