// Zeroes the output with cudaMemset, then each thread does += into its own cell.
#include "exercises.hpp"

__global__ void cudaMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= n || c >= p) return;
    for (int i = 0; i < k; i++) Mout[r * p + c] += M1[r * k + i] * M2[i * p + c];
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    cudaMemset(Mout, 0, sizeof(float) * n * p);
    dim3 grid((p + block.x - 1) / block.x, (n + block.y - 1) / block.y);
    cudaMatrixMult<<<grid, block>>>(M1, M2, Mout, n, k, p);
}
