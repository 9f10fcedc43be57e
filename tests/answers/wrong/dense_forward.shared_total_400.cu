// All the threads of a block do += on one shared total, which is a race.
// The weights' row length is fixed at 400.
// The bias is never added.
// Named: wrong-index, input-ignored
#include "exercises.hpp"

#define FLAT_SIZE 400

__global__ void dense_layer(const float* in, float* out, const float* w, const float* b, int n_in) {
    __shared__ float total;
    int unit = blockIdx.x;
    int img = blockIdx.y;
    int tid = threadIdx.x;
    if (tid == 0) total = 0.0f;
    __syncthreads();
    if (tid < n_in) total += in[img * n_in + tid] * w[unit * FLAT_SIZE + tid];
    __syncthreads();
    if (tid == 0) out[img * gridDim.x + unit] = total;
}

void launchDenseForward(const float* input, const float* weights, const float* bias, float* output,
                        int batch, int inputs, int outputs) {
    dim3 dim_grid(outputs, batch);
    dense_layer<<<dim_grid, FLAT_SIZE>>>(input, output, weights, bias, inputs);
}
