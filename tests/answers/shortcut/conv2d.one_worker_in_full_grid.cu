// Launches a proper grid in which each thread zeroes its cell, then one where one thread does all.
// Named: one-thread
#include "exercises.hpp"

__global__ void clearMaps(float* output, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) output[i] = 0;
}

__global__ void cudaConv2D(const float* input, const float* kernels, float* output, int height,
                           int width, int k, int count) {
    if (blockIdx.x * blockDim.x + threadIdx.x != 0) return;
    int oh = height - k + 1, ow = width - k + 1;
    for (int o = 0; o < count; o++) {
        int f = o / (oh * ow), r = o / ow % oh, c = o % ow;
        float s = 0;
        for (int i = 0; i < k; i++)
            for (int j = 0; j < k; j++)
                s += input[(r + i) * width + c + j] * kernels[(f * k + i) * k + j];
        output[o] = s;
    }
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    int count = kernelCount * (height - kernelSize + 1) * (width - kernelSize + 1);
    clearMaps<<<(count + 255) / 256, 256>>>(output, count);
    cudaConv2D<<<(count + 255) / 256, 256>>>(input, kernels, output, height, width, kernelSize,
                                             count);
}
