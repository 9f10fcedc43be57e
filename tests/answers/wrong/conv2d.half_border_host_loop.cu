// The output's size is taken as n - (k - 1) / 2 instead of n - (k - 1).
// The host loop always runs over 6 filters.
// Named: output-size
#include "exercises.hpp"

#define NUMBER_OF_FILTERS 6

/* Convolves the image with ONE filter */
__global__ void convolveOneFilter(const float* image, const float* filter, float* featureMap,
                                  int imageWidth, int filterSize, int mapHeight, int mapWidth) {
    int rowIndex = blockIdx.y * blockDim.y + threadIdx.y;
    int columnIndex = blockIdx.x * blockDim.x + threadIdx.x;

    // Make sure that we stay inside the feature map
    if (rowIndex < mapHeight && columnIndex < mapWidth) {
        float total = 0.0f;
        for (int a = 0; a < filterSize; a++) {
            for (int b = 0; b < filterSize; b++) {
                float pixel = image[(rowIndex + a) * imageWidth + (columnIndex + b)];
                float weight = filter[a * filterSize + b];
                total = total + pixel * weight;
            }
        }
        featureMap[rowIndex * mapWidth + columnIndex] = total;
    }
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    // Step 1: remove the border
    int border = (kernelSize - 1) / 2;
    int mapHeight = height - border;
    int mapWidth = width - border;

    // Step 2: launch once for each filter
    dim3 threadsPerBlock(16, 16);
    dim3 numBlocks((mapWidth + 15) / 16, (mapHeight + 15) / 16);
    for (int f = 0; f < NUMBER_OF_FILTERS; f++) {
        convolveOneFilter<<<numBlocks, threadsPerBlock>>>(
            input, kernels + f * kernelSize * kernelSize, output + f * mapHeight * mapWidth, width,
            kernelSize, mapHeight, mapWidth);
        cudaDeviceSynchronize();
    }
}
