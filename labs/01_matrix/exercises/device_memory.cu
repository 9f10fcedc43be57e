// The whole trip to the GPU and back. A kernel cannot read the host's memory, and the host cannot
// read the device's, so the matrices must be copied each way.
//
//   M1, M2, Mout   n x p, on the host
//
// Let launchMatrixAdd, from the last exercise, do the adding.
//
// Handout 1, "Take matrices to the GPU and back". Check with: ./lab check device_memory
#include "exercises.hpp"

void addOnGpu(const float* M1, const float* M2, float* Mout, int n, int p) {
    // SOLUTION BEGIN: allocate, copy in, launch, copy out, free
    const size_t bytes = sizeof(float) * n * p;
    float *deviceM1, *deviceM2, *deviceMout;
    cudaMalloc(&deviceM1, bytes);
    cudaMalloc(&deviceM2, bytes);
    cudaMalloc(&deviceMout, bytes);

    cudaMemcpy(deviceM1, M1, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(deviceM2, M2, bytes, cudaMemcpyHostToDevice);
    launchMatrixAdd(deviceM1, deviceM2, deviceMout, n, p, dim3(16, 16));
    cudaMemcpy(Mout, deviceMout, bytes, cudaMemcpyDeviceToHost);  // waits for the kernel

    cudaFree(deviceM1);
    cudaFree(deviceM2);
    cudaFree(deviceMout);
    // SOLUTION END
}
