// The grid size is rounded down.
// The row stride is n, not p.
// Named: grid-rounded-down
#include "exercises.hpp"

__global__ void cudaMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n && col < p) {
        int id = row * n + col;
        Mout[id] = M1[id] + M2[id];
    }
}

void launchMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p, dim3 block) {
    dim3 grid(p / block.x, n / block.y);
    cudaMatrixAdd<<<grid, block>>>(M1, M2, Mout, n, p);
}
