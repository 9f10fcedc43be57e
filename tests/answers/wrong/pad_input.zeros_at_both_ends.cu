// Thinks centring means a run of zeros before and after the flat image, so rows are sheared.
// The memset's size is in elements, so only a quarter of the output is cleared.
// Named: nothing
#include "exercises.hpp"

namespace {
__global__ void placeInMiddle(const float* src, float* dst, int srcLen, int dstLen) {
    const auto margin = (dstLen - srcLen) / 2;
    for (int i = threadIdx.x; i < srcLen; i += blockDim.x)
        dst[blockIdx.x * dstLen + margin + i] = src[blockIdx.x * srcLen + i];
}
}  // namespace

void launchPadInput(const float* input, float* output, int planes, int height, int width,
                    int padding) {
    const auto padded = (height + 2 * padding) * (width + 2 * padding);
    cudaMemset(output, 0, planes * padded);
    placeInMiddle<<<planes, THREADS>>>(input, output, height * width, padded);
}
