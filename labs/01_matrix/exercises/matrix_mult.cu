// Multiplies two matrices on the GPU, with a thread for each cell of the result.
//
//   M1      n x k, on the device
//   M2      k x p
//   Mout    n x p
//   block   the shape of a block: block.x by block.y threads
//
// Handout 1, "Multiply two matrices on the GPU". Check with: ./lab check matrix_mult
#include "exercises.hpp"

__global__ void cudaMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    // SOLUTION BEGIN: multiply this thread's row of M1 by its column of M2
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || col >= p) return;  // the grid is rounded up

    float sum = 0;  // in a register: Mout is written once, and never read
    for (int i = 0; i < k; ++i) sum += M1[row * k + i] * M2[i * p + col];
    Mout[row * p + col] = sum;
    // SOLUTION END
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    // SOLUTION BEGIN: launch enough blocks to cover Mout
    const dim3 grid((p + block.x - 1) / block.x, (n + block.y - 1) / block.y);
    cudaMatrixMult<<<grid, block>>>(M1, M2, Mout, n, k, p);
    // SOLUTION END
}
