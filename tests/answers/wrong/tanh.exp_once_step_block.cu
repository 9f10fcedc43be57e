// The formula uses exp(x) where it needs exp(2x), and so gives tanh(x / 2).
// The loop steps by the block's size and not the grid's, so blocks redo each other's values.
// Named: shared-cell, wrong-function
#include "exercises.hpp"

static __device__ float squash(float x) {
    return 1.0f - 2.0f / (expf(x) + 1.0f); /* one exp only */
}

__global__ void tanh_inplace(float* buf, int len) {
    for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < len; i += blockDim.x)
        buf[i] = squash(buf[i]);
}

void launchTanh(float* data, int count) { tanh_inplace<<<4, 128>>>(data, count); }
