// A thread for each pixel; the output is then copied to the host only to print its first value.
#include "exercises.hpp"

#include <cstdio>
#include <vector>

__global__ void cudaConv2D(const float* input, const float* kernels, float* output, int height,
                           int width, int k) {
    int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y,
        f = blockIdx.z;
    int oh = height - k + 1, ow = width - k + 1;
    if (r >= oh || c >= ow) return;
    float s = 0;
    for (int i = 0; i < k; i++)
        for (int j = 0; j < k; j++)
            s += input[(r + i) * width + c + j] * kernels[(f * k + i) * k + j];
    output[(f * oh + r) * ow + c] = s;
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    int oh = height - kernelSize + 1, ow = width - kernelSize + 1;
    cudaConv2D<<<dim3((ow + 15) / 16, (oh + 15) / 16, kernelCount), dim3(16, 16)>>>(
        input, kernels, output, height, width, kernelSize);
    std::vector<float> look(kernelCount * oh * ow);
    cudaMemcpy(look.data(), output, look.size() * sizeof(float), cudaMemcpyDeviceToHost);
    printf("debug: C1[0] = %f\n", look[0]);
}
