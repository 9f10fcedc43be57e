// No bounds guard, although the blocks of 16 x 16 overhang the map.
// The lower left pixel is read twice and the lower right never.
// Assumes a square map: only the width is passed.
// Named: missing-guard, wrong-pixels, rows-and-columns
#include "exercises.hpp"

__global__ void avg(const float* a, float* out, int n) {
    int x = blockIdx.x * 16 + threadIdx.x;
    int y = blockIdx.y * 16 + threadIdx.y;
    int z = blockIdx.z;
    int m = n / 2;
    float p1 = a[z * n * n + 2 * y * n + 2 * x];
    float p2 = a[z * n * n + 2 * y * n + 2 * x + 1];
    float p3 = a[z * n * n + (2 * y + 1) * n + 2 * x];
    float p4 = a[z * n * n + (2 * y + 1) * n + 2 * x];
    out[z * m * m + y * m + x] = (p1 + p2 + p3 + p4) / 4;
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    int nb = (width / 2 + 15) / 16;
    avg<<<dim3(nb, nb, channels), dim3(16, 16)>>>(input, output, width);
}
