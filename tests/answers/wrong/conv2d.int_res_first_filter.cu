// The sum is kept in an int.
// The filter's offset is missing, so every map uses filter 0.
// The sizes 32, 28 and 5 are written into the code.
// Named: int-accumulator, missing-offset, stale-size
#include "exercises.hpp"

__global__ void conv(float* a, float* k, float* out) {
    int x = threadIdx.x;
    int y = threadIdx.y;
    int z = blockIdx.x;
    int res = 0;
    for (int i = 0; i < 5; i++) {
        for (int j = 0; j < 5; j++) {
            res += a[(y + i) * 32 + x + j] * k[i * 5 + j];
        }
    }
    // printf("%d %d %d -> %d\n",z,y,x,res);
    out[z * 28 * 28 + y * 28 + x] = res;
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    dim3 t(28, 28);
    conv<<<kernelCount, t>>>((float*)input, (float*)kernels, output);
}
