// Zeroes the output with cudaMemset, then a thread for each input pixel puts it in its place.
#include "exercises.hpp"

__global__ void cudaPadInput(const float* input, float* output, int count, int height, int width,
                             int padding) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    int c = i % width, r = i / width % height, p = i / (width * height);
    output[(p * (height + 2 * padding) + r + padding) * (width + 2 * padding) + c + padding] =
        input[i];
}

void launchPadInput(const float* input, float* output, int planes, int height, int width,
                    int padding) {
    cudaMemset(output, 0, sizeof(float) * planes * (height + 2 * padding) * (width + 2 * padding));
    int count = planes * height * width;
    cudaPadInput<<<blocksFor(count), THREADS>>>(input, output, count, height, width, padding);
}
