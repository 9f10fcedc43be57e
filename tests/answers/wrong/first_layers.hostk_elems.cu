// The filters are given to the convolution as a host pointer.
// The copies back count elements and not bytes.
// The sizes 32, 28, 14 and 6 are fixed.
// Named: host-pointer
#include "exercises.hpp"

void firstLayers(const float* raw_data, const float* C1_kernel, float* C1_data, float* C1_tanh,
                 float* S1_data, int height, int width, int kernelSize, int kernelCount) {
    float *d1, *d2, *d3;
    cudaMalloc((void**)&d1, 32 * 32 * 4);
    cudaMalloc((void**)&d2, 6 * 28 * 28 * 4);
    cudaMalloc((void**)&d3, 6 * 14 * 14 * 4);
    cudaMemcpy(d1, raw_data, 32 * 32 * 4, cudaMemcpyHostToDevice);
    launchConv2D(d1, C1_kernel, d2, 32, 32, kernelSize, 6);
    cudaMemcpy(C1_data, d2, 6 * 28 * 28, cudaMemcpyDeviceToHost);
    launchTanh(d2, 6 * 28 * 28);
    cudaMemcpy(C1_tanh, d2, 6 * 28 * 28, cudaMemcpyDeviceToHost);
    launchMeanPool(d2, d3, 6, 28, 28);
    cudaMemcpy(S1_data, d3, 6 * 14 * 14, cudaMemcpyDeviceToHost);
    cudaFree(d1);
    cudaFree(d2);
    cudaFree(d3);
}
