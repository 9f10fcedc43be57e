// One launch for each filter, but the output pointer moves by the image's size, not the map's.
// The guard uses > where it needs >=, so one extra row and column of threads work.
// Named: wrong-stride
#include "exercises.hpp"

#define CDIV(a, b) (((a) + (b)-1) / (b))

__global__ void conv_plane(float* dst, const float* src, const float* wt, int w, int oh, int ow,
                           int ks) {
    int c = threadIdx.x + blockIdx.x * blockDim.x;
    int r = threadIdx.y + blockIdx.y * blockDim.y;
    float s = 0;

    if (r > oh || c > ow) return;
    for (int t = 0; t < ks * ks; t++) s += wt[t] * src[(r + t / ks) * w + c + t % ks];
    dst[r * ow + c] = s;
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    int oh = height - kernelSize + 1, ow = width - kernelSize + 1;
    dim3 b(32, 4), g(CDIV(ow, 32), CDIV(oh, 4));

    for (int f = 0; f < kernelCount; f++) {
        conv_plane<<<g, b>>>(output, input, kernels, width, oh, ow, kernelSize);
        output += height * width;
        kernels += kernelSize * kernelSize;
    }
}
