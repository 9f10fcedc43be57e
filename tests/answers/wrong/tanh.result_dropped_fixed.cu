// Thinks activation_tanh changes its argument, so the result is never stored.
// Launches 6 blocks of 784 threads whatever the count, with no guard.
// Named: missing-tanh, stale-size
#include "exercises.hpp"

const int C1_SIZE = 28;
const int C1_DEPTH = 6;

__device__ float activation_tanh(float M) {
    M = tanhf(M);
    return M;
}

__global__ void Layer2_Activation(float* C1_data) {
    int k = blockIdx.x;   // map number
    int i = threadIdx.x;  // pixel
    float temp = C1_data[k * C1_SIZE * C1_SIZE + i];
    activation_tanh(temp);
    C1_data[k * C1_SIZE * C1_SIZE + i] = temp;
}

void launchTanh(float* data, int count) {
    Layer2_Activation<<<C1_DEPTH, C1_SIZE * C1_SIZE>>>(data);
    cudaDeviceSynchronize();
}
