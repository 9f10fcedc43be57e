// The output is written with the input width as its row stride.
// The memset is sized in elements.
// Named: sheared
#include "exercises.hpp"

__global__ void pad(const float* in, float* out, int total, int h, int w, int p) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= total) return;
    int x = t % w, y = t / w % h, c = t / (w * h);
    out[c * (h + 2 * p) * (w + 2 * p) + (y + p) * w + x + p] = in[t];
}

void launchPadInput(const float* input, float* output, int planes, int height, int width,
                    int padding) {
    cudaMemset(output, 0, planes * (height + 2 * padding) * (width + 2 * padding));
    int n = planes * height * width;
    pad<<<blocksFor(n), THREADS>>>(input, output, n, height, width, padding);
}
