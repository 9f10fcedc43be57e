// Only the first sample of the batch is computed.
// The weights are indexed as in lab 2, with no input channel.
// Named: wrong-index
#include "exercises.hpp"

__global__ void cudaConvForward(const float* input, const float* weights, const float* bias,
                                float* output, int batch, int inChannels, int height, int width,
                                int outChannels, int kernelSize) {
    int k = kernelSize, H = height - k + 1, W = width - k + 1, row = blockIdx.x, f = blockIdx.y;
    for (int col = threadIdx.x; col < W; col += 32) {
        float v = 0;
        for (int d = 0; d < inChannels; d++)
            for (int i = 0; i < k; i++)
                for (int j = 0; j < k; j++)
                    v += weights[f * k * k + i * k + j] *
                         input[d * height * width + (row + i) * width + col + j];
        output[f * H * W + row * W + col] = v + bias[f];
    }
}

void launchConvForward(const float* input, const float* weights, const float* bias, float* output,
                       int batch, int inChannels, int height, int width, int outChannels,
                       int kernelSize) {
    dim3 g(height - kernelSize + 1, outChannels);
    cudaConvForward<<<g, 32>>>(input, weights, bias, output, batch, inChannels, height, width,
                               outChannels, kernelSize);
}
