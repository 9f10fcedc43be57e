// Thinks every connection has the bias, so it is added once for each input.
// Ignores the batch and computes only the first sample.
// Named: grid-mismatch, bias-repeated
#include "exercises.hpp"

/* A neuron sums up (weight * x + bias) over all of its connections. */
__device__ float evaluateNeuron(const float* x, const float* neuronWeights, float b, int length) {
    float activation = 0.0f;
    for (int connection = 0; connection < length; connection++) {
        activation += neuronWeights[connection] * x[connection] + b;
    }
    return activation;
}

__global__ void fullyConnectedKernel(float* result, const float* x, const float* allWeights,
                                     const float* biases, int inputLength, int neuronCount) {
    int neuron = blockIdx.x * blockDim.x + threadIdx.x;
    if (neuron < neuronCount) {
        result[neuron] =
            evaluateNeuron(x, allWeights + neuron * inputLength, biases[neuron], inputLength);
    }
}

void launchDenseForward(const float* input, const float* weights, const float* bias, float* output,
                        int batch, int inputs, int outputs) {
    fullyConnectedKernel<<<blocksFor(outputs), THREADS>>>(output, input, weights, bias, inputs,
                                                          outputs);
    cudaDeviceSynchronize();
}
