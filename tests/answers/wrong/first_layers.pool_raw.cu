// Pools the raw image.
// Named: wrong-buffer
#include "exercises.hpp"

void firstLayers(const float* raw_data, const float* C1_kernel, float* C1_data, float* C1_tanh,
                 float* S1_data, int height, int width, int kernelSize, int kernelCount) {
    int h = height - kernelSize + 1, w = width - kernelSize + 1;
    int nIn = height * width, nK = kernelCount * kernelSize * kernelSize, nC = kernelCount * h * w,
        nS = kernelCount * (h / 2) * (w / 2);
    float *d_raw, *d_k, *d_c, *d_s;
    cudaMalloc(&d_raw, nIn * sizeof(float));
    cudaMalloc(&d_k, nK * sizeof(float));
    cudaMalloc(&d_c, nC * sizeof(float));
    cudaMalloc(&d_s, nS * sizeof(float));
    cudaMemcpy(d_raw, raw_data, nIn * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_k, C1_kernel, nK * sizeof(float), cudaMemcpyHostToDevice);
    launchConv2D(d_raw, d_k, d_c, height, width, kernelSize, kernelCount);
    cudaMemcpy(C1_data, d_c, nC * sizeof(float), cudaMemcpyDeviceToHost);
    launchTanh(d_c, nC);
    cudaMemcpy(C1_tanh, d_c, nC * sizeof(float), cudaMemcpyDeviceToHost);
    launchMeanPool(d_raw, d_s, kernelCount, h, w);
    cudaMemcpy(S1_data, d_s, nS * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_raw);
    cudaFree(d_k);
    cudaFree(d_c);
    cudaFree(d_s);
}
