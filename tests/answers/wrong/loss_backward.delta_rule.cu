// Uses target minus prediction, the wrong sign.
// Multiplies by p(1-p), as if softmax's derivative still had to be applied.
// Divides by the number of classes instead of the batch.
// Named: nothing
#include "exercises.hpp"

__global__ void delta(const float* p, const int* t, float* d) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float e = (t[blockIdx.x] == (int)threadIdx.x) - p[i];
    d[i] = e * p[i] * (1 - p[i]) / blockDim.x;  // err * softmax'
}

void launchLossBackward(const float* probabilities, const int* labels, float* gradLogits, int batch,
                        int classes) {
    delta<<<batch, classes>>>(probabilities, labels, gradLogits);
}
