// Reads the output buffer, so it works only in place.
// Named: input-ignored
#include "exercises.hpp"

__global__ void cudaTanhForward(const float* input, float* output, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) output[i] = tanhf(output[i]);
}

void launchTanhForward(const float* input, float* output, int count) {
    cudaTanhForward<<<blocksFor(count), THREADS>>>(input, output, count);
}
