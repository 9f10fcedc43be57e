// The grid has rows along x and columns along y, the reverse of the kernel.
// The guard joins its tests with || where it needs &&.
// The kernel assumes blocks of 16 x 16, whatever block is given.
// Named: missing-guard
#include "exercises.hpp"

__global__ void add(const float* a, const float* b, float* c, int n, int p) {
    int x = blockIdx.x * 16 + threadIdx.x;
    int y = blockIdx.y * 16 + threadIdx.y;
    if (x < p || y < n) {
        c[y * p + x] = a[y * p + x] + b[y * p + x];
    }
}

void launchMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p, dim3 block) {
    dim3 g((n + block.x - 1) / block.x, (p + block.y - 1) / block.y);
    add<<<g, block>>>(M1, M2, Mout, n, p);
}
