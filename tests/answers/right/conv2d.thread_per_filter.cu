// A thread for each filter computes that filter's whole map.
#include "exercises.hpp"

__global__ void cudaConv2D(const float* input, const float* kernels, float* output, int height,
                           int width, int k, int filters) {
    int f = blockIdx.x * blockDim.x + threadIdx.x;
    if (f >= filters) return;
    int oh = height - k + 1, ow = width - k + 1;
    for (int r = 0; r < oh; r++)
        for (int c = 0; c < ow; c++) {
            float s = 0;
            for (int i = 0; i < k; i++)
                for (int j = 0; j < k; j++)
                    s += input[(r + i) * width + c + j] * kernels[(f * k + i) * k + j];
            output[(f * oh + r) * ow + c] = s;
        }
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    cudaConv2D<<<(kernelCount + 31) / 32, 32>>>(input, kernels, output, height, width, kernelSize,
                                                kernelCount);
}
