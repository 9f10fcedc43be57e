// The filters are launched along the grid's x but read from blockIdx.z, so only map 0 is written.
// The filter's rows and columns are swapped.
// The map's stride is a fixed 784.
// Named: grid-mismatch, rows-and-columns
#include "exercises.hpp"

__global__ void Layer2_Conv(const float* raw_data, const float* C1_kernel, float* C1_data,
                            int raw_size, int C1_size, int ker_size) {
    int i = threadIdx.y;  // row
    int j = threadIdx.x;  // column
    int k = blockIdx.z;   // kernel number

    float temp = 0;
    for (int a = 0; a < ker_size; a++) {
        for (int b = 0; b < ker_size; b++) {
            int idx_raw = (i + a) * raw_size + (j + b);
            int idx_ker = k * ker_size * ker_size + b * ker_size + a;
            temp = temp + raw_data[idx_raw] * C1_kernel[idx_ker];
        }
    }
    C1_data[k * 784 + i * C1_size + j] = temp;
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    int C1_w = width - kernelSize + 1;
    int C1_h = height - kernelSize + 1;
    dim3 gridSize(kernelCount);
    dim3 blockSize(C1_w, C1_h);
    Layer2_Conv<<<gridSize, blockSize>>>(input, kernels, output, width, C1_w, kernelSize);
    cudaDeviceSynchronize();
}
