// One kernel fills the output with the biases, then a launch for each input channel adds its share.
#include "exercises.hpp"

__global__ void fillBias(const float* bias, float* output, int count, int area, int outChannels) {
    int o = blockIdx.x * blockDim.x + threadIdx.x;
    if (o < count) output[o] = bias[o / area % outChannels];
}

__global__ void addChannel(const float* input, const float* weights, float* output, int count,
                           int h, int inChannels, int height, int width, int outChannels, int k) {
    int o = blockIdx.x * blockDim.x + threadIdx.x;
    if (o >= count) return;
    int oh = height - k + 1, ow = width - k + 1;
    int c = o % ow, r = o / ow % oh, f = o / (ow * oh) % outChannels,
        s = o / (ow * oh * outChannels);
    float sum = 0;
    for (int i = 0; i < k; i++)
        for (int j = 0; j < k; j++)
            sum += input[((s * inChannels + h) * height + r + i) * width + c + j] *
                   weights[((f * inChannels + h) * k + i) * k + j];
    output[o] += sum;
}

void launchConvForward(const float* input, const float* weights, const float* bias, float* output,
                       int batch, int inChannels, int height, int width, int outChannels,
                       int kernelSize) {
    int area = (height - kernelSize + 1) * (width - kernelSize + 1),
        count = batch * outChannels * area;
    fillBias<<<blocksFor(count), THREADS>>>(bias, output, count, area, outChannels);
    for (int h = 0; h < inChannels; h++)
        addChannel<<<blocksFor(count), THREADS>>>(input, weights, output, count, h, inChannels,
                                                  height, width, outChannels, kernelSize);
}
