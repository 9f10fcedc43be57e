// The window moves by 1 and not by 2.
// Brackets are missing, so only the last of the four pixels is divided by 4.
// The input's channel offset is missing.
// Named: wrong-index
#include "exercises.hpp"

__global__ void pool(const float* a, float* out, int w, int oh, int ow) {
    int z = blockIdx.x, y = blockIdx.y, x = threadIdx.x;
    int p = y * w + x;
    out[z * oh * ow + y * ow + x] = a[p] + a[p + 1] + a[p + w] + a[p + w + 1] / 4;
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    int oh = height / 2, ow = width / 2;
    if (oh == 0 || ow == 0) return;
    pool<<<dim3(channels, oh), ow>>>(input, output, width, oh, ow);
}
