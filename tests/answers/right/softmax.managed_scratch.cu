// One kernel leaves each sample's maximum and sum in managed scratch; a second one normalises.
#include "exercises.hpp"

__global__ void rowStats(const float* logits, float* stats, int batch, int classes) {
    int s = blockIdx.x * blockDim.x + threadIdx.x;
    if (s >= batch) return;
    const float* z = logits + s * classes;
    float top = z[0], sum = 0;
    for (int i = 1; i < classes; i++) top = fmaxf(top, z[i]);
    for (int i = 0; i < classes; i++) sum += expf(z[i] - top);
    stats[2 * s] = top;
    stats[2 * s + 1] = sum;
}

__global__ void normalise(const float* logits, const float* stats, float* out, int count,
                          int classes) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = expf(logits[i] - stats[i / classes * 2]) / stats[i / classes * 2 + 1];
}

void launchSoftmax(const float* logits, float* probabilities, int batch, int classes) {
    float* stats;
    cudaMallocManaged(&stats, 2 * batch * sizeof(float));
    rowStats<<<blocksFor(batch), THREADS>>>(logits, stats, batch, classes);
    normalise<<<blocksFor(batch * classes), THREADS>>>(logits, stats, probabilities,
                                                       batch * classes, classes);
    cudaDeviceSynchronize();
    cudaFree(stats);
}
