// Flips the filter, as in the signal-processing definition of convolution.
// Averages over the input channels instead of summing them.
// Applies tanh inside the convolution.
// Named: nothing
#include "exercises.hpp"

/*
 * (f * g)[n] = sum over m of f[m] g[n - m], for every channel, followed by the activation.
 */
__global__ void convolutionLayerKernel(float* featureMaps, const float* image, const float* filters,
                                       const float* biases, int depth, int imageHeight,
                                       int imageWidth, int filterCount, int filterSize) {
    int mapHeight = imageHeight - filterSize + 1;
    int mapWidth = imageWidth - filterSize + 1;
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int sample = blockIdx.z / filterCount;
    int filter = blockIdx.z % filterCount;
    if (x >= mapWidth || y >= mapHeight) {
        return;
    }
    float total = 0.0f;
    for (int d = 0; d < depth; d++) {
        const float* plane = image + (sample * depth + d) * imageHeight * imageWidth;
        const float* mask = filters + (filter * depth + d) * filterSize * filterSize;
        for (int m = 0; m < filterSize; m++) {
            for (int n = 0; n < filterSize; n++) {
                total += mask[m * filterSize + n] *
                         plane[(y + filterSize - 1 - m) * imageWidth + (x + filterSize - 1 - n)];
            }
        }
    }
    total = total / depth + biases[filter];
    featureMaps[(blockIdx.z * mapHeight + y) * mapWidth + x] = tanhf(total);
}

void launchConvForward(const float* input, const float* weights, const float* bias, float* output,
                       int batch, int inChannels, int height, int width, int outChannels,
                       int kernelSize) {
    dim3 threadsPerBlock(8, 8);
    dim3 numBlocks((width + 7) / 8, (height + 7) / 8, batch * outChannels);
    convolutionLayerKernel<<<numBlocks, threadsPerBlock>>>(output, input, weights, bias, inChannels,
                                                           height, width, outChannels, kernelSize);
}
