// A row of weights is always taken to be 400 long.
// Launches a fixed 120 threads for each sample, so wider layers are left unfinished.
// Adds into the output without clearing it.
// Named: wrong-index, accumulates-into-output, stale-size
#include "exercises.hpp"

#define FLAT_SIZE 400
#define F5_SIZE 120

__global__ void denseLayer(const float* in, const float* W, const float* B, float* out, int NIN,
                           int NOUT) {
    int j = threadIdx.x;
    if (j < NOUT) {
        for (int i = 0; i < NIN; i++) out[j] += W[j * FLAT_SIZE + i] * in[i];
        out[j] += B[j];
    }
}

void launchDenseForward(const float* input, const float* weights, const float* bias, float* output,
                        int batch, int inputs, int outputs) {
    for (int img = 0; img < batch; img++) {
        denseLayer<<<1, F5_SIZE>>>(input + img * inputs, weights, bias, output + img * outputs,
                                   inputs, outputs);
        cudaDeviceSynchronize();
    }
}
