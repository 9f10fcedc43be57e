// Four threads for each output leave partial sums in scratch; a second kernel adds those and bias.
#include "exercises.hpp"

constexpr int PARTS = 4;

__global__ void partialDots(const float* input, const float* weights, float* partial, int count,
                            int inputs, int outputs) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= count * PARTS) return;
    int o = t / PARTS;
    float s = 0;
    for (int i = t % PARTS; i < inputs; i += PARTS)
        s += input[o / outputs * inputs + i] * weights[o % outputs * inputs + i];
    partial[t] = s;
}

__global__ void finishDots(const float* partial, const float* bias, float* output, int count,
                           int outputs) {
    int o = blockIdx.x * blockDim.x + threadIdx.x;
    if (o >= count) return;
    float s = bias[o % outputs];
    for (int i = 0; i < PARTS; i++) s += partial[o * PARTS + i];
    output[o] = s;
}

void launchDenseForward(const float* input, const float* weights, const float* bias, float* output,
                        int batch, int inputs, int outputs) {
    int count = batch * outputs;
    float* partial;
    cudaMalloc(&partial, sizeof(float) * count * PARTS);
    partialDots<<<blocksFor(count * PARTS), THREADS>>>(input, weights, partial, count, inputs,
                                                       outputs);
    finishDots<<<blocksFor(count), THREADS>>>(partial, bias, output, count, outputs);
    cudaDeviceSynchronize();
    cudaFree(partial);
}
