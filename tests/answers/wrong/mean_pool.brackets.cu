// Missing brackets: only the last of the four pixels is divided by 4.
// Assumes square maps, and uses the height for both sides.
// Named: brackets, rows-and-columns
#include "exercises.hpp"

__global__ void Moy(const float* X, float* Y, int N) {
    int M = N / 2;
    int i = blockIdx.x, j = blockIdx.y, c = threadIdx.x;
    int o = c * N * N + 2 * i * N + 2 * j;
    Y[c * M * M + i * M + j] = X[o] + X[o + 1] + X[o + N] + X[o + N + 1] / 4.;
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    Moy<<<dim3(height / 2, height / 2), channels>>>(input, output, height);
}
