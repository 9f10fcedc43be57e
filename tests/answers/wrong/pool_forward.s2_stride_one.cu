// The window moves by 1 instead of 2.
// The input's plane offset uses the output's plane size.
// Assumes square planes, using the width for both sides.
// Named: wrong-step, wrong-stride, rows-and-columns
#include "exercises.hpp"

#define POOL 2

__global__ void avg_pool(const float* in, float* out, int in_size, int out_size) {
    int ch = blockIdx.x;
    int row = threadIdx.y, col = threadIdx.x;
    int offset = ch * out_size * out_size;
    float acc = 0.0f;
    for (int i = 0; i < POOL; i++)
        for (int j = 0; j < POOL; j++) acc += in[offset + (row + i) * in_size + col + j];
    out[offset + row * out_size + col] = acc / (POOL * POOL);
}

void launchPoolForward(const float* input, float* output, int planes, int height, int width) {
    int out_size = width / POOL;
    dim3 dim_block(out_size, out_size);
    avg_pool<<<planes, dim_block>>>(input, output, width, out_size);
}
