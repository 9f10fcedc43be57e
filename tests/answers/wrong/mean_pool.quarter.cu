// The sum is multiplied by 1/4 in integer arithmetic, which is 0, so every output is 0.
// The input's channel offset uses the output map's area instead of the input's.
// The block is a whole output map, so it grows with the data and can pass 1,024 threads or be 0.
// Named: wrong-stride
#include "exercises.hpp"

__global__ void S1_layer(const float* C1_data, float* S1_data, int C1_w) {
    int area = blockDim.x * blockDim.y;
    int o = blockIdx.x * area;
    int i = 2 * threadIdx.y, j = 2 * threadIdx.x;

    S1_data[o + threadIdx.y * blockDim.x + threadIdx.x] =
        (1 / 4) * (C1_data[o + i * C1_w + j] + C1_data[o + i * C1_w + j + 1] +
                   C1_data[o + (i + 1) * C1_w + j] + C1_data[o + (i + 1) * C1_w + j + 1]);
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    S1_layer<<<channels, dim3(width / 2, height / 2)>>>(input, output, width);
}
