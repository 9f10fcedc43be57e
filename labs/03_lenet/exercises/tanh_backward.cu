// The chain rule through tanh: the gradient is multiplied by tanh's slope. At an input x that slope
// is 1 - tanh(x)^2, and the forward pass has already left tanh(x) in `output`.
//
//   output, gradOutput, gradInput   count values
//
// Handout 3, "Go back through tanh". Check with: ./lab check tanh_backward
#include "exercises.hpp"

__global__ void cudaTanhBackward(const float* output, const float* gradOutput, float* gradInput,
                                 int count) {
    // SOLUTION BEGIN: give each thread one value
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= count) return;

    const float slope = 1 - output[index] * output[index];
    gradInput[index] = gradOutput[index] * slope;
    // SOLUTION END
}

void launchTanhBackward(const float* output, const float* gradOutput, float* gradInput, int count) {
    // SOLUTION BEGIN: launch a thread for each value
    cudaTanhBackward<<<blocksFor(count), THREADS>>>(output, gradOutput, gradInput, count);
    // SOLUTION END
}
