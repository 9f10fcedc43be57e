// C1_data is copied out only at the end, after tanh has overwritten it.
// tanh is given the size of one map, so the other maps are not activated.
// The maps are taken for squares, with the side worked out from the height.
// Named: wrong-size
#include "exercises.hpp"

void firstLayers(const float* raw_data, const float* C1_kernel, float* C1_data, float* C1_tanh,
                 float* S1_data, int height, int width, int kernelSize, int kernelCount) {
    const int K = kernelSize, Q = kernelCount, L = height - K + 1;
    const size_t F = sizeof(float);
    float *x, *g, *y, *s;
    cudaMalloc(&x, height * width * F);
    cudaMalloc(&g, Q * K * K * F);
    cudaMalloc(&y, Q * L * L * F);
    cudaMalloc(&s, Q * (L / 2) * (L / 2) * F);
    cudaMemcpy(x, raw_data, height * width * F, cudaMemcpyHostToDevice);
    cudaMemcpy(g, C1_kernel, Q * K * K * F, cudaMemcpyHostToDevice);

    launchConv2D(x, g, y, height, width, K, Q);
    launchTanh(y, L * L);
    launchMeanPool(y, s, Q, L, L);
    cudaDeviceSynchronize();

    cudaMemcpy(C1_data, y, Q * L * L * F, cudaMemcpyDeviceToHost);
    cudaMemcpy(C1_tanh, y, Q * L * L * F, cudaMemcpyDeviceToHost);
    cudaMemcpy(S1_data, s, Q * (L / 2) * (L / 2) * F, cudaMemcpyDeviceToHost);
    cudaFree(x);
    cudaFree(g);
    cudaFree(y);
    cudaFree(s);
}
