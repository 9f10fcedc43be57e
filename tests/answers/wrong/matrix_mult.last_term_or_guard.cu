// Writes = for += so only the last product is kept.
// The guard joins its tests with or instead of and, so surplus threads go outside.
// Named: missing-guard, assignment-for-sum
#include "exercises.hpp"

__global__ void cudaMatrixMult2(const float* M1, const float* M2, float* Mout, int n, int p,
                                int k) {
    int i = threadIdx.y + blockDim.y * blockIdx.y;
    int j = threadIdx.x + blockDim.x * blockIdx.x;
    // printf("i=%d j=%d\n", i, j);
    if (i < n || j < p) {
        float val = 0.0;
        for (int a = 0; a < k; a++) val = M1[i * k + a] * M2[a * p + j];
        Mout[i * p + j] = val;
    }
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    // dim3 grid(1,1);
    dim3 grid(p / block.x + 1, n / block.y + 1);
    cudaMatrixMult2<<<grid, block>>>(M1, M2, Mout, n, p, k);
}
