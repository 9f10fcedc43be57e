// __CUDA_ARCH__ is defined for device code only, also within one __host__ __device__ function.
#include <stdio.h>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
__device__ int generation() { return 8; }
#else
__device__ int generation() { return 7; }
#endif

#ifdef __CUDA_ARCH__
#define SIDE "device"
#else
#define SIDE "host"
#endif

struct Worker {
    __host__ __device__ int number() const {
#ifdef __CUDA_ARCH__
        return 100 + threadIdx.x;
#else
        return rand() * 0 - 1;
#endif
    }
};

__host__ __device__ void report() { printf("%s %d\n", SIDE, Worker().number()); }

__global__ void kernel() {
#if __CUDA_ARCH__ >= 500
    printf("%s, generation %d\n", SIDE, generation());
#endif
    report();
}

int main() {
    printf("%s, nvcc %s\n", SIDE, __CUDACC_VER_MAJOR__ >= 12 ? "12 or later" : "of old");
    report();
    kernel<<<1, 1>>>();
    cudaDeviceSynchronize();
}
