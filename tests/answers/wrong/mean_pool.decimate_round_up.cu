// Keeps the top left pixel of each square, taking subsampling to mean dropping samples.
// Rounds odd sizes up, so the last row and column are kept.
// Named: odd-size, wrong-pixels
#include "exercises.hpp"

// Downsampling by 2: y[m, n] = x[2m, 2n].
__global__ void decimate(const float* x, int H, int W, float* y, int P, int Q) {
    const int m = blockIdx.y * blockDim.y + threadIdx.y;
    const int n = blockIdx.x * blockDim.x + threadIdx.x;
    const int c = blockIdx.z;
    if (m < P && n < Q) y[(c * P + m) * Q + n] = x[(c * H + 2 * m) * W + 2 * n];
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    const int P = (height + 1) / 2, Q = (width + 1) / 2;
    const dim3 threads(8, 8);
    const dim3 blocks((Q + 7) / 8, (P + 7) / 8, channels);
    decimate<<<blocks, threads>>>(input, height, width, output, P, Q);
}
