// One thread for each weight, all adding to the same output cell with a plain +=: a race.
// The output is never set to zero before adding.
// The image is read with the output's row length.
// Named: shared-cell, accumulates-into-output, wrong-stride
#include "exercises.hpp"

struct Dims {
    int oh, ow, ks;
};

__global__ void mac_kernel(Dims d, const float* src, const float* wt, float* dst) {
    // block = output pixel, thread = tap
    int o = (blockIdx.z * d.oh + blockIdx.y) * d.ow + blockIdx.x;
    int s = (blockIdx.y + threadIdx.y) * d.ow + blockIdx.x + threadIdx.x;
    int t = (blockIdx.z * d.ks + threadIdx.y) * d.ks + threadIdx.x;

    dst[o] += src[s] * wt[t];
    __syncthreads();
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    Dims d = {height - kernelSize + 1, width - kernelSize + 1, kernelSize};

    mac_kernel<<<dim3(d.ow, d.oh, kernelCount), dim3(d.ks, d.ks)>>>(d, input, kernels, output);
}
