// Ends with status 0 only if this computer's GPU runs a kernel, and otherwise prints why not.
#include <stdio.h>

static_assert(CUDART_VERSION >= 12000, "CUDA 12 or later is needed");

__global__ void nothing() {}

int main() {
    nothing<<<1, 1>>>();
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaDeviceSynchronize();
    if (status != cudaSuccess) puts(cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
