// Each thread loads only its own pixel, so the halo of the patch is never filled.
// There is no barrier between loading the patch and reading it.
// The patch is sized for 5 x 5 filters only.
// Named: missing-barrier
#include "exercises.hpp"

#define TILE_WIDTH 16
#define MASK_WIDTH 5
#define PATCH_WIDTH (TILE_WIDTH + MASK_WIDTH - 1)

__constant__ float constantMasks[MAX_FILTER_WEIGHTS];

/**
 * Tiled convolution: the image goes through shared memory.
 */
__global__ void tiledMasksKernel(const float* image, float* featureMaps, int imageHeight,
                                 int imageWidth, int mapHeight, int mapWidth, int maskWidth) {
    __shared__ float patch[PATCH_WIDTH][PATCH_WIDTH];
    int tx = threadIdx.x, ty = threadIdx.y;
    int column = blockIdx.x * TILE_WIDTH + tx;
    int row = blockIdx.y * TILE_WIDTH + ty;

    // Phase 1: load
    patch[ty][tx] =
        (row < imageHeight && column < imageWidth) ? image[row * imageWidth + column] : 0.0f;
    // Phase 2: compute
    if (row < mapHeight && column < mapWidth) {
        float pixelValue = 0.0f;
        for (int dy = 0; dy < maskWidth; dy++) {
            for (int dx = 0; dx < maskWidth; dx++) {
                pixelValue += patch[ty + dy][tx + dx] *
                              constantMasks[(blockIdx.z * maskWidth + dy) * maskWidth + dx];
            }
        }
        featureMaps[(blockIdx.z * mapHeight + row) * mapWidth + column] = pixelValue;
    }
}

void launchConv2DTiled(const float* input, const float* kernels, float* output, int height,
                       int width, int kernelSize, int kernelCount) {
    int mapHeight = height - kernelSize + 1;
    int mapWidth = width - kernelSize + 1;
    size_t maskBytes = kernelCount * kernelSize * kernelSize * sizeof(float);
    cudaMemcpyToSymbol(constantMasks, kernels, maskBytes, 0, cudaMemcpyDeviceToDevice);
    dim3 threadsPerBlock(TILE_WIDTH, TILE_WIDTH);
    dim3 numberOfBlocks((mapWidth + 15) / 16, (mapHeight + 15) / 16, kernelCount);
    tiledMasksKernel<<<numberOfBlocks, threadsPerBlock>>>(input, output, height, width, mapHeight,
                                                          mapWidth, kernelSize);
}
