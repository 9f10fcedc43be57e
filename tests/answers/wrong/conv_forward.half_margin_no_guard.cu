// The output size is n - (k-1)/2 instead of n - (k-1).
// There is no bounds guard for the surplus threads.
// The input index has no offset for the sample, so all samples see the first image.
// Named: output-size, missing-offset
#include "exercises.hpp"

__global__ void cudaConv3D(const float* M, const float* kernel, const float* b, float* Mout,
                           int M_line, int M_col, int M_depth, int ks, int nb_kernel, int Mout_line,
                           int Mout_col) {
    int idx = threadIdx.x + blockDim.x * blockIdx.x;
    int j = idx % Mout_col;
    int i = (idx / Mout_col) % Mout_line;
    int f = (idx / (Mout_col * Mout_line)) % nb_kernel;
    // if (idx == 0) printf("%d %d\n", Mout_line, Mout_col);
    float val = 0.0;
    for (int d = 0; d < M_depth; d++)
        for (int a = 0; a < ks; a++)
            for (int c = 0; c < ks; c++)
                val += M[d * M_line * M_col + (i + a) * M_col + j + c] *
                       kernel[f * M_depth * ks * ks + d * ks * ks + a * ks + c];
    Mout[idx] = val + b[f];
}

void launchConvForward(const float* input, const float* weights, const float* bias, float* output,
                       int batch, int inChannels, int height, int width, int outChannels,
                       int kernelSize) {
    // int h2 = 28, w2 = 28;
    int h2 = height - (kernelSize - 1) / 2;
    int w2 = width - (kernelSize - 1) / 2;
    cudaConv3D<<<blocksFor(batch * outChannels * h2 * w2), THREADS>>>(
        input, weights, bias, output, height, width, inChannels, kernelSize, outChannels, h2, w2);
}
