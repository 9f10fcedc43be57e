// Zeroes both gradients, then a thread for each sample and weight or bias adds its part atomically.
#include "exercises.hpp"

__global__ void sampleGrads(const float* input, const float* gradOutput, float* gradWeights,
                            float* gradBias, int batch, int inChannels, int height, int width,
                            int outChannels, int k) {
    int nw = outChannels * inChannels * k * k, each = nw + outChannels;
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= batch * each) return;
    int s = t / each, w = t % each, oh = height - k + 1, ow = width - k + 1;
    float sum = 0;
    if (w >= nw) {
        for (int i = 0; i < oh * ow; i++)
            sum += gradOutput[(s * outChannels + w - nw) * oh * ow + i];
        atomicAdd(&gradBias[w - nw], sum);
        return;
    }
    int j = w % k, i = w / k % k, h = w / (k * k) % inChannels, f = w / (k * k * inChannels);
    for (int r = 0; r < oh; r++)
        for (int c = 0; c < ow; c++)
            sum += gradOutput[((s * outChannels + f) * oh + r) * ow + c] *
                   input[((s * inChannels + h) * height + r + i) * width + c + j];
    atomicAdd(&gradWeights[w], sum);
}

void launchConvBackwardWeights(const float* input, const float* gradOutput, float* gradWeights,
                               float* gradBias, int batch, int inChannels, int height, int width,
                               int outChannels, int kernelSize) {
    int nw = outChannels * inChannels * kernelSize * kernelSize;
    cudaMemset(gradWeights, 0, nw * sizeof(float));
    cudaMemset(gradBias, 0, outChannels * sizeof(float));
    sampleGrads<<<blocksFor(batch * (nw + outChannels)), THREADS>>>(
        input, gradOutput, gradWeights, gradBias, batch, inChannels, height, width, outChannels,
        kernelSize);
}
