// Uses its own flat kernel, adding in place, with both matrices in one allocation.
#include "exercises.hpp"

__global__ void addInto(float* sum, const float* other, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) sum[i] += other[i];
}

void addOnGpu(const float* M1, const float* M2, float* Mout, int n, int p) {
    int count = n * p;
    size_t bytes = count * sizeof(float);
    float* both;
    cudaMalloc(&both, 2 * bytes);
    cudaMemcpy(both, M1, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(both + count, M2, bytes, cudaMemcpyHostToDevice);
    addInto<<<(count + 127) / 128, 128>>>(both, both + count, count);
    cudaMemcpy(Mout, both, bytes, cudaMemcpyDeviceToHost);
    cudaFree(both);
}
