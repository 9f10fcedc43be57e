// Launches one block of 28 x 28 x 6 threads, which is over 1,024.
// Uses = for +=, so only the last product is kept.
// All sizes are LeNet's constants.
// Named: too-many-threads
#include "exercises.hpp"

const int RAW_SIZE = 32;
const int C1_SIZE = 28;
const int C1_DEPTH = 6;
const int KER_SIZE = 5;

__global__ void Layer2_Conv(const float* raw_data, const float* C1_kernel, float* C1_data) {
    int i = threadIdx.x;  // row
    int j = threadIdx.y;  // column
    int k = threadIdx.z;  // kernel number

    float temp = 0;
    for (int a = 0; a < KER_SIZE; a++) {
        for (int b = 0; b < KER_SIZE; b++) {
            temp = raw_data[(i + a) * RAW_SIZE + (j + b)] *
                   C1_kernel[k * KER_SIZE * KER_SIZE + a * KER_SIZE + b];
        }
    }
    C1_data[k * C1_SIZE * C1_SIZE + i * C1_SIZE + j] = temp;
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    dim3 gridSize(1, 1, 1);
    dim3 blockSize(C1_SIZE, C1_SIZE, C1_DEPTH);
    Layer2_Conv<<<gridSize, blockSize>>>(input, kernels, output);
    cudaDeviceSynchronize();
}
