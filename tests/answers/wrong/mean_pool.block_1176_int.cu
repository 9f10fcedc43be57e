// Launches one block of 14 x 14 x 6 threads, which is over 1,024.
// The sum is an int, and is divided as an int.
// All sizes are LeNet's constants.
// Named: too-many-threads
#include "exercises.hpp"

const int C1_SIZE = 28;
const int S1_SIZE = 14;
const int S1_DEPTH = 6;

__global__ void Layer3_Subsampling(const float* C1_data, float* S1_data) {
    int i = threadIdx.x;  // row
    int j = threadIdx.y;  // column
    int k = threadIdx.z;  // map number

    int temp = 0;
    for (int a = 0; a < 2; a++) {
        for (int b = 0; b < 2; b++) {
            temp = temp + C1_data[k * C1_SIZE * C1_SIZE + (2 * i + a) * C1_SIZE + (2 * j + b)];
        }
    }
    S1_data[k * S1_SIZE * S1_SIZE + i * S1_SIZE + j] = temp / 4;
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    dim3 gridSize(1, 1, 1);
    dim3 blockSize(S1_SIZE, S1_SIZE, S1_DEPTH);
    Layer3_Subsampling<<<gridSize, blockSize>>>(input, output);
    cudaDeviceSynchronize();
}
