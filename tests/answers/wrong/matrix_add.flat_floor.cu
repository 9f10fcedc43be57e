// A 1-D index with the 2-D block given, so each row of threads redoes the same cells.
// The grid counts all the block's threads and is rounded down, so most cells are not reached.
// Named: grid-mismatch
#include "exercises.hpp"

__global__ void vec_add(float* dst, const float* a, const float* b, int len) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;

    if (i < len) dst[i] = a[i] + b[i];
}

void launchMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p, dim3 block) {
    int len = n * p; /* it is all one array anyway */
    int nblk = len / (block.x * block.y);

    vec_add<<<nblk ? nblk : 1, block>>>(Mout, M1, M2, len);
}
