// Misunderstands the product as cell times same cell, like the addition, so k is unused.
// The grid is rounded down, so edges are left out and small matrices get no blocks.
// Named: grid-rounded-down, cell-by-cell
#include "exercises.hpp"

__global__ void mul(const float* a, const float* b, float* c, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) c[y * w + x] = a[y * w + x] * b[y * w + x];
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    dim3 g(p / block.x, n / block.y);
    mul<<<g, block>>>(M1, M2, Mout, p, n);
}
