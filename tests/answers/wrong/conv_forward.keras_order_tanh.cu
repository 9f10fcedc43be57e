// Reads the weights in Keras's order (row, column, in, out).
// Applies tanh inside the convolution.
// Takes the flat index apart with the output's height and width exchanged.
// Named: transposed, rows-and-columns
#include "exercises.hpp"

struct ConvShape {
    int cin, cout, h, w, k, total;
};

__global__ void conv2dTanh(ConvShape s, const float* src, const float* taps, const float* offs,
                           float* dst) {
    const int tid = blockIdx.x * blockDim.x + threadIdx.x;
    if (tid >= s.total) return;
    const int oh = s.h - s.k + 1, ow = s.w - s.k + 1;
    const int x = tid % oh;
    const int y = (tid / oh) % ow;
    const int oc = (tid / (oh * ow)) % s.cout;
    const int b = tid / (oh * ow * s.cout);
    float acc = offs[oc];
    for (int dy = 0; dy < s.k; ++dy)
        for (int dx = 0; dx < s.k; ++dx)
            for (int ic = 0; ic < s.cin; ++ic)
                acc += taps[((dy * s.k + dx) * s.cin + ic) * s.cout + oc] *
                       src[((b * s.cin + ic) * s.h + y + dy) * s.w + x + dx];
    dst[tid] = tanhf(acc);
}

void launchConvForward(const float* input, const float* weights, const float* bias, float* output,
                       int batch, int inChannels, int height, int width, int outChannels,
                       int kernelSize) {
    const int total = batch * outChannels * (height - kernelSize + 1) * (width - kernelSize + 1);
    const ConvShape s{inChannels, outChannels, height, width, kernelSize, total};
    conv2dTanh<<<blocksFor(total), THREADS>>>(s, input, weights, bias, output);
}
