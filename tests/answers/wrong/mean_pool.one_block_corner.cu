// The lower right pixel is read as the upper right one again, a copy and paste slip.
// The kernel ignores blockIdx.x and blockIdx.y, so every block does the same 16 x 16 corner.
// Named: grid-mismatch, wrong-pixels
#include "exercises.hpp"

__global__ void decimate(const float* x, float* y, int H, int W) {
    int m = threadIdx.y, n = threadIdx.x, q = blockIdx.z;
    if (m >= H / 2 || n >= W / 2) return;
    const float* xq = x + q * H * W;
    float a = xq[(2 * m) * W + 2 * n];
    float b = xq[(2 * m) * W + 2 * n + 1];
    float c = xq[(2 * m + 1) * W + 2 * n];
    float d = xq[(2 * m) * W + 2 * n + 1];
    y[(q * (H / 2) + m) * (W / 2) + n] = (a + b + c + d) / 4.f;
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    dim3 G((width / 2 + 15) / 16, (height / 2 + 15) / 16, channels);
    decimate<<<G, dim3(16, 16)>>>(input, output, height, width);
}
