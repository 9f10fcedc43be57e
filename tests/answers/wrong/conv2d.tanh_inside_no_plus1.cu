// Applies tanh inside the convolution, believing that the activation is part of this layer.
// The output side is n - k, without the + 1.
// Named: output-size, extra-activation
#include "exercises.hpp"

__device__ float act(float v) { return tanhf(v); }

__global__ void c1(const float* a, const float* k, float* out, int w, int ks) {
    int z = blockIdx.x, y = blockIdx.y, x = blockIdx.z;
    float res = 0;
    for (int i = 0; i < ks; i++) {
        for (int j = 0; j < ks; j++) {
            res += a[(y + i) * w + x + j] * k[z * ks * ks + i * ks + j];
        }
    }
    // out[z*gridDim.y*gridDim.z+y*gridDim.z+x]=res;
    out[z * gridDim.y * gridDim.z + y * gridDim.z + x] = act(res);
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    dim3 b(kernelCount, height - kernelSize, width - kernelSize);
    c1<<<b, 1>>>(input, kernels, output, width, kernelSize);
}
