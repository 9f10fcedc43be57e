// M2 is copied into the first buffer, so the second is never filled.
// The byte count is n * n, left over from square matrices.
// The copy back has its source and destination the wrong way round.
// Named: copy-direction
#include "exercises.hpp"

__global__ void addKernel(float* c, float* a, float* b, int N) {
    int i = threadIdx.x + blockDim.x * blockIdx.x;
    if (i < N) c[i] = a[i] + b[i];
}

void addOnGpu(const float* M1, const float* M2, float* Mout, int n, int p) {
    float *dev_a, *dev_b, *dev_c;
    size_t size = n * n * sizeof(float);
    cudaMalloc(&dev_a, size);
    cudaMalloc(&dev_b, size);
    cudaMalloc(&dev_c, size);
    cudaMemcpy(dev_a, M1, size, cudaMemcpyHostToDevice);
    cudaMemcpy(dev_a, M2, size, cudaMemcpyHostToDevice);
    // launchMatrixAdd(dev_a, dev_b, dev_c, n, p, dim3(16,16));
    addKernel<<<n, p>>>(dev_c, dev_a, dev_b, n * p);
    cudaMemcpy(dev_c, Mout, size, cudaMemcpyDeviceToHost);
    cudaFree(dev_a);
    cudaFree(dev_b);
    cudaFree(dev_c);
}
