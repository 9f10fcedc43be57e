// A launch for each channel, with a thread for each output pixel of that channel.
#include "exercises.hpp"

__global__ void poolOneMap(const float* map, float* out, int oh, int ow, int width) {
    int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= oh || c >= ow) return;
    const float* a = map + 2 * r * width + 2 * c;
    out[r * ow + c] = 0.25f * (a[0] + a[1] + a[width] + a[width + 1]);
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    int oh = height / 2, ow = width / 2;
    if (oh == 0 || ow == 0) return;
    for (int ch = 0; ch < channels; ch++)
        poolOneMap<<<dim3((ow + 7) / 8, (oh + 7) / 8), dim3(8, 8)>>>(
            input + ch * height * width, output + ch * oh * ow, oh, ow, width);
}
