// Box blur: each output pixel is the mean of the 3x3 square around it. At the border, only the
// pixels of that square that lie inside the image count.
//
//   input   height x width
//   output  height x width
//
// Handout 5, "Blur an image". Check with: ./lab check box_blur
#include "exercises.hpp"

__global__ void cudaBoxBlur(const float* input, float* output, int height, int width) {
    // SOLUTION BEGIN: give each thread one output pixel
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= height || col >= width) return;  // the grid is rounded up

    float sum = 0;
    int count = 0;
    for (int r = row - 1; r <= row + 1; ++r) {
        for (int c = col - 1; c <= col + 1; ++c) {
            if (r < 0 || r >= height || c < 0 || c >= width) continue;
            sum += input[r * width + c];
            ++count;
        }
    }
    output[row * width + col] = sum / count;
    // SOLUTION END
}

void launchBoxBlur(const float* input, float* output, int height, int width) {
    // SOLUTION BEGIN: launch enough blocks of 16x16 threads to cover the image
    const dim3 block(16, 16);
    const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    cudaBoxBlur<<<grid, block>>>(input, output, height, width);
    // SOLUTION END
}
