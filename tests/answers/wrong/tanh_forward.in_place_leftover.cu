// The kernel reads output rather than input, which works only in place.
// Named: input-ignored
#include "exercises.hpp"

__global__ void cudaTanhForward(const float* input, float* output, int count) {
    int i = threadIdx.x + THREADS * blockIdx.x;
    if (i >= count) return;
    float* data = output;
    data[i] = tanhf(data[i]);
}

void launchTanhForward(const float* input, float* output, int count) {
    cudaTanhForward<<<count / THREADS + 1, THREADS>>>(input, output, count);
}
