// Divides the sum of four pixels by 2, the window's side.
// The output's channel stride is H * W / 2, halving the area and not each side.
// Named: no-division, wrong-stride, odd-size
#include "exercises.hpp"

template <int S>
__global__ void boxMean(const float* x, float* y, int H, int W) {
    const int c = blockIdx.x;
    for (int m = threadIdx.y; m < H / S; m += blockDim.y)
        for (int n = threadIdx.x; n < W / S; n += blockDim.x) {
            float acc = 0.f;
            for (int i = 0; i < S; ++i)
                for (int j = 0; j < S; ++j) acc += x[c * H * W + (S * m + i) * W + S * n + j];
            y[c * H * W / S + m * (W / S) + n] = acc / S;
        }
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    boxMean<2><<<channels, dim3(8, 8)>>>(input, output, height, width);
}
