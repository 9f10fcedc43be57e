// Treats the backward pass as upsampling: copies the gradient with no division by 4.
// Threads cover only gradOutput, so an odd last row or column is never set to 0.
// gradInput's row length is taken as twice the pooled width, which is wrong on odd sizes.
// Named: no-division, odd-size
#include "exercises.hpp"

namespace {
// Inverse of the pooling: every pixel of the square gets the mean back.
__global__ void unpool(const float* coarse, float* fine, int count, int w) {
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= count) return;
    const auto line = id / w, c = id % w;
    auto* corner = fine + (2 * line) * (2 * w) + 2 * c;
    corner[0] = corner[1] = corner[2 * w] = corner[2 * w + 1] = coarse[id];
}
}  // namespace

void launchPoolBackward(const float* gradOutput, float* gradInput, int planes, int height,
                        int width) {
    const auto count = planes * (height / 2) * (width / 2);
    unpool<<<blocksFor(count), THREADS>>>(gradOutput, gradInput, count, width / 2);
}
