// Every thread computes every output, and stores only those that fall to it.
// Named: one-thread
#include "exercises.hpp"

__global__ void cudaMeanPool(const float* input, float* output, int channels, int height,
                             int width) {
    int o = 0;
    for (int ch = 0; ch < channels; ch++)
        for (int r = 0; r < height / 2; r++)
            for (int c = 0; c < width / 2; c++, o++) {
                const float* a = input + (ch * height + 2 * r) * width + 2 * c;
                float mean = (a[0] + a[1] + a[width] + a[width + 1]) / 4;
                if (o % blockDim.x == threadIdx.x) output[o] = mean;
            }
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    cudaMeanPool<<<1, 32>>>(input, output, channels, height, width);
}
