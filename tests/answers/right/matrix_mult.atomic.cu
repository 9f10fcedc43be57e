// memset, then atomicAdd from a warp for each cell.
// Warned: block-ignored
#include "exercises.hpp"

__global__ void mul(const float* A, const float* B, float* C, int k, int p) {
    int i = blockIdx.y, j = blockIdx.x;
    for (int t = threadIdx.x; t < k; t += blockDim.x)
        atomicAdd(&C[i * p + j], A[i * k + t] * B[t * p + j]);
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    cudaMemset(Mout, 0, n * p * sizeof(float));
    mul<<<dim3(p, n), 32>>>(M1, M2, Mout, k, p);
}
