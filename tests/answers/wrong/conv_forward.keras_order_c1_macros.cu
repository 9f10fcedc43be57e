// Reads the weights in Keras's order, (row, column, in, out).
// The output's strides are fixed at the first layer's 6 maps of 28 by 28.
// The bias is added once for every input channel.
// Named: wrong-index
#include "exercises.hpp"

#define C1_MAPS 6
#define C1_SIZE 28

__global__ void conv_layer(const float* in, float* out, const float* w, const float* b, int in_c,
                           int in_h, int in_w, int out_c, int k) {
    int col = threadIdx.x;
    int row = blockIdx.x;
    int oc = blockIdx.y;
    int img = blockIdx.z;
    float acc = 0.0f;
    for (int ic = 0; ic < in_c; ic++) {
        for (int ky = 0; ky < k; ky++)
            for (int kx = 0; kx < k; kx++)
                acc += in[((img * in_c + ic) * in_h + row + ky) * in_w + col + kx] *
                       w[((ky * k + kx) * in_c + ic) * out_c + oc];
        acc += b[oc];
    }
    out[((img * C1_MAPS + oc) * C1_SIZE + row) * C1_SIZE + col] = acc;
}

void launchConvForward(const float* input, const float* weights, const float* bias, float* output,
                       int batch, int inChannels, int height, int width, int outChannels,
                       int kernelSize) {
    dim3 dim_grid(height - kernelSize + 1, outChannels, batch);
    conv_layer<<<dim_grid, width - kernelSize + 1>>>(input, output, weights, bias, inChannels,
                                                     height, width, outChannels, kernelSize);
}
