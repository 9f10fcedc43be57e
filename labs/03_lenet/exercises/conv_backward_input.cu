// The gradient of a convolution's input. Input pixel (row, col) met weight (i, j) in the making of
// output pixel (row - i, col - j), wherever that pixel exists, and it did so for every filter.
//
//   weights      outChannels x inChannels x kernelSize x kernelSize
//   gradOutput   batch x outChannels x (height - kernelSize + 1) x (width - kernelSize + 1)
//   gradInput    batch x inChannels x height x width
//
// Handout 3, "Find a convolution's input gradient". Check with: ./lab check conv_backward_input
#include "exercises.hpp"

__global__ void cudaConvGradInput(const float* weights, const float* gradOutput, float* gradInput,
                                  int batch, int inChannels, int height, int width, int outChannels,
                                  int kernelSize) {
    // SOLUTION BEGIN: give each thread one value of gradInput
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= batch * inChannels * height * width) return;

    const int col = index % width;
    const int row = index / width % height;
    const int channel = index / (width * height) % inChannels;
    const int sample = index / (width * height * inChannels);
    const int outHeight = height - kernelSize + 1;
    const int outWidth = width - kernelSize + 1;

    // The minus signs walk gradOutput backward: this is a convolution with the filter turned 180
    // degrees. The loops' bounds keep (row - i, col - j) inside the map.
    float sum = 0;
    for (int filter = 0; filter < outChannels; ++filter) {
        const float* map = gradOutput + (sample * outChannels + filter) * outHeight * outWidth;
        const float* square = weights + (filter * inChannels + channel) * kernelSize * kernelSize;
        for (int i = max(0, row - outHeight + 1); i < min(kernelSize, row + 1); ++i)
            for (int j = max(0, col - outWidth + 1); j < min(kernelSize, col + 1); ++j)
                sum += map[(row - i) * outWidth + col - j] * square[i * kernelSize + j];
    }
    gradInput[index] = sum;
    // SOLUTION END
}

void launchConvBackwardInput(const float* weights, const float* gradOutput, float* gradInput,
                             int batch, int inChannels, int height, int width, int outChannels,
                             int kernelSize) {
    // SOLUTION BEGIN: launch a thread for each value of gradInput
    cudaConvGradInput<<<blocksFor(batch * inChannels * height * width), THREADS>>>(
        weights, gradOutput, gradInput, batch, inChannels, height, width, outChannels, kernelSize);
    // SOLUTION END
}
