// The grid is rounded down, so 28 / 32 gives no blocks.
// There is no bounds guard.
// Adds straight into the output, which was never set to zero.
// Named: grid-rounded-down
#include "exercises.hpp"

__global__ void conv2(const float* a, const float* k, float* out, int w, int oh, int ow, int ks,
                      int nk) {
    int x = blockIdx.x * 32 + threadIdx.x;
    int y = blockIdx.y * 32 + threadIdx.y;
    for (int z = 0; z < nk; z++)
        for (int i = 0; i < ks; i++)
            for (int j = 0; j < ks; j++)
                out[z * oh * ow + y * ow + x] +=
                    a[(y + i) * w + x + j] * k[z * ks * ks + i * ks + j];
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    int oh = height - kernelSize + 1, ow = width - kernelSize + 1;
    dim3 t(32, 32);
    dim3 b(ceil(ow / 32), ceil(oh / 32));
    conv2<<<b, t>>>(input, kernels, output, width, oh, ow, kernelSize, kernelCount);
}
