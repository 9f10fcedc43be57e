// Divides the weight and bias gradients by the batch a second time.
// Every unit's thread does += on the same input gradient, which is a race.
// gradInput is never cleared before it is added to.
// Named: shared-cell, accumulates-into-output, divided-by-batch
#include "exercises.hpp"

__global__ void dense_bwd(const float* x, const float* w, const float* dy, float* dx, float* dw,
                          float* db, int n_batch, int n_in, int n_out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int u = blockIdx.y;
    if (i >= n_in) return;
    float w_acc = 0.0f, b_acc = 0.0f;
    for (int s = 0; s < n_batch; s++) {
        float g = dy[s * n_out + u];
        w_acc += g * x[s * n_in + i];
        b_acc += g;
        dx[s * n_in + i] += g * w[u * n_in + i];
    }
    /* mini-batch average */
    dw[u * n_in + i] = w_acc / n_batch;
    if (i == 0) db[u] = b_acc / n_batch;
}

void launchDenseBackward(const float* input, const float* weights, const float* gradOutput,
                         float* gradInput, float* gradWeights, float* gradBias, int batch,
                         int inputs, int outputs) {
    dim3 dim_grid((inputs + 63) / 64, outputs);
    dense_bwd<<<dim_grid, 64>>>(input, weights, gradOutput, gradInput, gradWeights, gradBias, batch,
                                inputs, outputs);
}
