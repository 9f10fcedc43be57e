// Runs tanh on a buffer of its own that nothing filled, and pools that.
// Gives the pooling the output's size where it wants the input's.
// Assumes a square image for the sizes of the maps.
// Named: wrong-buffer, wrong-size
#include "exercises.hpp"

static float* alloueGPU(int nb) {
    float* ptr;
    cudaMalloc((void**)&ptr, sizeof(float) * nb);
    return ptr;
}

void firstLayers(const float* raw_data, const float* C1_kernel, float* C1_data, float* C1_tanh,
                 float* S1_data, int height, int width, int kernelSize, int kernelCount) {
    int t1 = width - kernelSize + 1;  // 28
    int t2 = t1 / 2;                  // 14
    int nb_poids = kernelCount * kernelSize * kernelSize;

    float* d_raw = alloueGPU(height * width);
    float* d_noyau = alloueGPU(nb_poids);
    float* d_C1 = alloueGPU(kernelCount * t1 * t1);
    float* d_tanh = alloueGPU(kernelCount * t1 * t1);
    float* d_S1 = alloueGPU(kernelCount * t2 * t2);

    cudaMemcpy(d_raw, raw_data, sizeof(float) * height * width, cudaMemcpyHostToDevice);
    cudaMemcpy(d_noyau, C1_kernel, sizeof(float) * nb_poids, cudaMemcpyHostToDevice);

    // les trois couches
    launchConv2D(d_raw, d_noyau, d_C1, height, width, kernelSize, kernelCount);
    launchTanh(d_tanh, kernelCount * t1 * t1);
    launchMeanPool(d_tanh, d_S1, kernelCount, t2, t2);

    cudaMemcpy(C1_data, d_C1, sizeof(float) * kernelCount * t1 * t1, cudaMemcpyDeviceToHost);
    cudaMemcpy(C1_tanh, d_tanh, sizeof(float) * kernelCount * t1 * t1, cudaMemcpyDeviceToHost);
    cudaMemcpy(S1_data, d_S1, sizeof(float) * kernelCount * t2 * t2, cudaMemcpyDeviceToHost);

    cudaFree(d_raw);
    cudaFree(d_noyau);
    cudaFree(d_C1);
    cudaFree(d_tanh);
    cudaFree(d_S1);
}
