// Turns the filter by 180 degrees, as in a signal processing course.
// Assumes a square image: the width is used for both sides.
// Named: flipped-filter, rows-and-columns
#include "exercises.hpp"

// (f * g)[m, n] = sum_i sum_j f[m + i, n + j] g[K - 1 - i, K - 1 - j]
__global__ void convolve(const float* f, int N, const float* g, int K, float* h, int M) {
    const int m = blockIdx.y * blockDim.y + threadIdx.y;
    const int n = blockIdx.x * blockDim.x + threadIdx.x;
    const int q = blockIdx.z;
    if (m >= M || n >= M) return;

    const float* gq = g + q * K * K;
    float acc = 0.f;
    for (int i = 0; i < K; ++i)
        for (int j = 0; j < K; ++j)
            acc += f[(m + i) * N + (n + j)] * gq[(K - 1 - i) * K + (K - 1 - j)];
    h[(q * M + m) * M + n] = acc;
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    const int M = width - kernelSize + 1;
    const dim3 threads(8, 8);
    const dim3 blocks((M + 7) / 8, (M + 7) / 8, kernelCount);
    convolve<<<blocks, threads>>>(input, width, kernels, kernelSize, output, M);
}
