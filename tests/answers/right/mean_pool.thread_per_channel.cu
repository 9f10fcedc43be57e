// A thread for each channel pools that channel's whole map.
#include "exercises.hpp"

__global__ void cudaMeanPool(const float* input, float* output, int channels, int height,
                             int width) {
    int ch = blockIdx.x * blockDim.x + threadIdx.x;
    if (ch >= channels) return;
    int oh = height / 2, ow = width / 2;
    for (int r = 0; r < oh; r++)
        for (int c = 0; c < ow; c++) {
            const float* a = input + (ch * height + 2 * r) * width + 2 * c;
            output[(ch * oh + r) * ow + c] = (a[0] + a[1] + a[width] + a[width + 1]) / 4;
        }
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    cudaMeanPool<<<(channels + 31) / 32, 32>>>(input, output, channels, height, width);
}
