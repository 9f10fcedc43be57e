// Stores the output channel last, as (row, column, filter), the way Keras does.
// Reads the weights as (row, column, filter) too.
// The number of filters is fixed at 6.
// Named: transposed, stale-size
#include "exercises.hpp"

#define NUM_FILTERS 6

/**
 * Equivalent of keras.layers.Conv2D(6, padding="valid"), output shape (28, 28, 6).
 */
__global__ void conv2dLayerKernel(const float* image, const float* weights, float* featureMaps,
                                  int imageWidth, int filterWidth) {
    int outputRow = blockIdx.y;
    int outputColumn = blockIdx.x;
    int filterIndex = threadIdx.x;

    float weightedSum = 0.0f;
    for (int dy = 0; dy < filterWidth; dy++) {
        for (int dx = 0; dx < filterWidth; dx++) {
            float pixel = image[(outputRow + dy) * imageWidth + outputColumn + dx];
            float weight = weights[(dy * filterWidth + dx) * NUM_FILTERS + filterIndex];
            weightedSum += pixel * weight;
        }
    }
    featureMaps[(outputRow * gridDim.x + outputColumn) * NUM_FILTERS + filterIndex] = weightedSum;
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    dim3 numberOfBlocks(width - kernelSize + 1, height - kernelSize + 1);
    conv2dLayerKernel<<<numberOfBlocks, NUM_FILTERS>>>(input, kernels, output, width, kernelSize);
    cudaDeviceSynchronize();
}
