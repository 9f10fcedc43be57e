// Thinks the sum must be parallel too: one thread per product, all doing a plain += on one cell.
// Never sets the output to zero before adding.
// Named: shared-cell, accumulates-into-output
#include "exercises.hpp"

// Fully parallel version: z runs over the inner dimension so there is no loop at all
__global__ void multiplyKernel(int rows, int inner, int cols, const float* left, const float* right,
                               float* result) {
    const int c = threadIdx.x + blockDim.x * blockIdx.x;
    const int r = threadIdx.y + blockDim.y * blockIdx.y;
    const int term = blockIdx.z;
    if (r >= rows || c >= cols) return;
    result[r * cols + c] += left[r * inner + term] * right[term * cols + c];
    __syncthreads();
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    dim3 numBlocks((p + block.x - 1) / block.x, (n + block.y - 1) / block.y, k);
    multiplyKernel<<<numBlocks, block>>>(n, k, p, M1, M2, Mout);
}
