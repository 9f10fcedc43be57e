// The copies are given a size in elements instead of bytes.
// The result buffer on the device is never freed.
// Named: size-in-elements
#include "exercises.hpp"

void addOnGpu(const float* M1, const float* M2, float* Mout, int n, int p) {
    float *d_M1, *d_M2, *d_Mout;
    int taille = n * p;

    // allocation sur le GPU
    cudaMalloc((void**)&d_M1, sizeof(float) * taille);
    cudaMalloc((void**)&d_M2, sizeof(float) * taille);
    cudaMalloc((void**)&d_Mout, sizeof(float) * taille);

    // CPU -> GPU
    cudaMemcpy(d_M1, M1, taille, cudaMemcpyHostToDevice);
    cudaMemcpy(d_M2, M2, taille, cudaMemcpyHostToDevice);

    launchMatrixAdd(d_M1, d_M2, d_Mout, n, p, dim3(16, 16));

    // GPU -> CPU
    cudaMemcpy(Mout, d_Mout, taille, cudaMemcpyDeviceToHost);
    cudaFree(d_M1);
    cudaFree(d_M2);
}
