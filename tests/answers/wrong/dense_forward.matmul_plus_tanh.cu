// Treats the layer as lab 1's product, reading the weights as (in, out).
// Believes a dense layer includes its activation, and applies tanh.
// Named: extra-activation, transposed
#include "exercises.hpp"

__global__ void fc(const float* x, const float* w, const float* b, float* y, int I, int O) {
    int n = blockIdx.x, o = threadIdx.x;
    float s = b[o];
    for (int i = 0; i < I; i++) s += x[n * I + i] * w[i * O + o];
    y[n * O + o] = tanhf(s);
}

void launchDenseForward(const float* input, const float* weights, const float* bias, float* output,
                        int batch, int inputs, int outputs) {
    fc<<<batch, outputs>>>(input, weights, bias, output, inputs, outputs);
}
