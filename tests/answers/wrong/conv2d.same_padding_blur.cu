// Centres the filter and pads with zeros, so that each map is as large as the image.
// Divides by the number of weights, like a blur filter.
// Named: wrong-index
#include "exercises.hpp"

/**
 * Applies every mask to the image. Pixels outside the image count as black.
 */
__global__ void applyMasksKernel(const float* image, float* featureMaps, const float* masks,
                                 int maskWidth, int imageWidth, int imageHeight) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int maskIndex = blockIdx.z;
    int radius = maskWidth / 2;

    if (column < imageWidth && row < imageHeight) {
        float pixelValue = 0.0f;
        for (int maskRow = 0; maskRow < maskWidth; maskRow++) {
            for (int maskCol = 0; maskCol < maskWidth; maskCol++) {
                int currentRow = row - radius + maskRow;
                int currentCol = column - radius + maskCol;
                if (currentRow >= 0 && currentRow < imageHeight && currentCol >= 0 &&
                    currentCol < imageWidth) {
                    pixelValue += image[currentRow * imageWidth + currentCol] *
                                  masks[(maskIndex * maskWidth + maskRow) * maskWidth + maskCol];
                }
            }
        }
        // Normalise the result
        featureMaps[(maskIndex * imageHeight + row) * imageWidth + column] =
            pixelValue / (maskWidth * maskWidth);
    }
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    dim3 threadsPerBlock(16, 16, 1);
    dim3 numberOfBlocks((width + 15) / 16, (height + 15) / 16, kernelCount);
    applyMasksKernel<<<numberOfBlocks, threadsPerBlock>>>(input, output, kernels, kernelSize, width,
                                                          height);
    cudaDeviceSynchronize();
}
