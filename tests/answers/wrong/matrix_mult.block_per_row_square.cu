// Treats all three matrices as n x n and ignores k and p.
// Adds into the output without clearing it first.
// Ignores the given block and uses n threads a block, which cannot go past 1024.
// Named: rows-and-columns, accumulates-into-output
#include "exercises.hpp"

__global__ void mm(const float* a, const float* b, float* c, int N) {
    int i = blockIdx.x;
    int j = threadIdx.x;
    for (int l = 0; l < N; l++) c[i * N + j] += a[i * N + l] * b[l * N + j];
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    // mm<<<1,1>>>(M1, M2, Mout, n);
    mm<<<n, n>>>(M1, M2, Mout, n);
}
