// Takes the maximum of each square instead of the mean.
// The maximum starts at 0, so negative squares give 0.
// Counts planes with blockIdx.z, which stops at 65,535.
// Named: max-for-mean
#include "exercises.hpp"

/* Pooling keeps the strongest response of every 2x2 window. */
__global__ void downsampleKernel(float* pooled, const float* maps, int mapHeight, int mapWidth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int plane = blockIdx.z;
    if (x < mapWidth / 2 && y < mapHeight / 2) {
        float strongest = 0.0f;
        for (int dy = 0; dy < 2; dy++) {
            for (int dx = 0; dx < 2; dx++) {
                int source = (plane * mapHeight + 2 * y + dy) * mapWidth + 2 * x + dx;
                strongest = fmaxf(strongest, maps[source]);
            }
        }
        pooled[(plane * (mapHeight / 2) + y) * (mapWidth / 2) + x] = strongest;
    }
}

void launchPoolForward(const float* input, float* output, int planes, int height, int width) {
    dim3 threadsPerBlock(8, 8);
    dim3 numBlocks((width / 2 + 7) / 8, (height / 2 + 7) / 8, planes);
    downsampleKernel<<<numBlocks, threadsPerBlock>>>(output, input, height, width);
}
