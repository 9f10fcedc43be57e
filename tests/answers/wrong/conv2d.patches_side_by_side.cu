// Thinks the filter jumps by its own size, so the windows do not overlap and the maps are small.
// The image's row length is taken from its height.
// Named: grid-mismatch
#include "exercises.hpp"

// The image is partitioned into K x K patches; each gives one inner product per filter.
__global__ void patchProducts(const float* x, const float* w, float* y, int H, int W, int K,
                              int F) {
    const int P = H / K, Q = W / K;
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= F * P * Q) return;

    const int f = id / (P * Q), p = id / Q % P, q = id % Q;
    float acc = 0.f;
    for (int i = 0; i < K; ++i)
        for (int j = 0; j < K; ++j) acc += w[(f * K + i) * K + j] * x[(p * K + i) * H + q * K + j];
    y[id] = acc;
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    const int total = kernelCount * (height / kernelSize) * (width / kernelSize);
    patchProducts<<<total / 128 + 1, 128>>>(input, kernels, output, height, width, kernelSize,
                                            kernelCount);
}
