// A single block of 256 threads strides over all the values.
#include "exercises.hpp"

__device__ float activation_tanh(float M) { return tanhf(M); }

__global__ void cudaTanh(float* data, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) data[i] = activation_tanh(data[i]);
}

void launchTanh(float* data, int count) { cudaTanh<<<1, 256>>>(data, count); }
