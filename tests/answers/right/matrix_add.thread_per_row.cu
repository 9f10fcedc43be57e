// A thread for each row, numbered across the given block, walks along its row.
#include "exercises.hpp"

__global__ void cudaMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p) {
    int r = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (r >= n) return;
    for (int c = 0; c < p; c++) Mout[r * p + c] = M1[r * p + c] + M2[r * p + c];
}

void launchMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p, dim3 block) {
    int threads = block.x * block.y;
    cudaMatrixAdd<<<(n + threads - 1) / threads, block>>>(M1, M2, Mout, n, p);
}
