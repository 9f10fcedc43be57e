// Thinks each filter reads one input channel, filter modulo channels, with no sum over them.
// Assumes square images: the height is used for both sides.
// Named: channels-not-summed, rows-and-columns
#include "exercises.hpp"

__global__ void conv(const float* x, const float* w, const float* b, float* y, int C, int F, int S,
                     int K) {
    int o = S - K + 1;
    int n = blockIdx.y, f = blockIdx.x;
    int ch = f % C;  // 16 filters but only 6 maps, wrap around
    for (int t = threadIdx.x; t < o * o; t += blockDim.x) {
        int r = t / o, c = t % o;
        float s = 0;
        for (int u = 0; u < K; u++)
            for (int v = 0; v < K; v++)
                s += x[((n * C + ch) * S + r + u) * S + c + v] * w[((f * C + ch) * K + u) * K + v];
        y[(n * F + f) * o * o + t] = s + b[f];
    }
}

void launchConvForward(const float* input, const float* weights, const float* bias, float* output,
                       int batch, int inChannels, int height, int width, int outChannels,
                       int kernelSize) {
    conv<<<dim3(outChannels, batch), 128>>>(input, weights, bias, output, inChannels, outChannels,
                                            height, kernelSize);
}
