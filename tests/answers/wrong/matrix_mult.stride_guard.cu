// M1 is read with a row stride of n, not k.
// The guard uses or for and.
// Named: rows-and-columns
#include "exercises.hpp"

__global__ void cudaMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (r < n || c < p) {
        float sum = 0;
        for (int i = 0; i < k; i++) sum += M1[r * n + i] * M2[i * p + c];
        Mout[r * p + c] = sum;
    }
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    dim3 grid((p + block.x - 1) / block.x, (n + block.y - 1) / block.y);
    cudaMatrixMult<<<grid, block>>>(M1, M2, Mout, n, k, p);
}
