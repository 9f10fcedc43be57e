// Lab 2's activation, but with a separate output, so that every layer's values can be looked at.
//
//   input, output   count values; they may be the same buffer
//
// Handout 3, "Apply tanh to a batch". Check with: ./lab check tanh_forward
#include "exercises.hpp"

__global__ void cudaTanhForward(const float* input, float* output, int count) {
    // SOLUTION BEGIN: give each thread one value
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) output[index] = tanhf(input[index]);
    // SOLUTION END
}

void launchTanhForward(const float* input, float* output, int count) {
    // SOLUTION BEGIN: launch a thread for each value
    cudaTanhForward<<<blocksFor(count), THREADS>>>(input, output, count);
    // SOLUTION END
}
