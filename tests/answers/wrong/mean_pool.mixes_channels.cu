// Averages over the channels as well, and writes a single map.
// The divisor is fixed at 24, for 6 channels of 4 pixels.
// Named: grid-mismatch
#include "exercises.hpp"

#define POOL_SIZE 2
#define VALUES_PER_WINDOW 24.0f

/**
 * Reduces the stack of feature maps to a smaller image.
 */
__global__ void averagePoolingKernel(const float* featureMaps, float* pooledImage, int depth,
                                     int mapHeight, int mapWidth) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= mapHeight / POOL_SIZE || column >= mapWidth / POOL_SIZE) {
        return;
    }

    float total = 0.0f;
    for (int mapIndex = 0; mapIndex < depth; mapIndex++) {
        const float* currentMap = featureMaps + mapIndex * mapHeight * mapWidth;
        for (int dy = 0; dy < POOL_SIZE; dy++) {
            for (int dx = 0; dx < POOL_SIZE; dx++) {
                total += currentMap[(row * POOL_SIZE + dy) * mapWidth + column * POOL_SIZE + dx];
            }
        }
    }
    pooledImage[row * (mapWidth / POOL_SIZE) + column] = total / VALUES_PER_WINDOW;
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    dim3 threadsPerBlock(16, 16);
    dim3 numberOfBlocks((width + 15) / 16, (height + 15) / 16);
    averagePoolingKernel<<<numberOfBlocks, threadsPerBlock>>>(input, output, channels, height,
                                                              width);
    cudaDeviceSynchronize();
}
