// Thinks only inputs need to go to the device: the kernel is given the host's Mout.
// Never copies a result back, believing that synchronizing delivers it.
// Uses one block of p by n threads, which is over 1,024 for larger matrices.
// Named: too-many-threads, host-pointer
#include "exercises.hpp"

static float* uploadMatrix(const float* hostMatrix, int elementCount) {
    float* deviceMatrix = NULL;
    if (cudaMalloc(&deviceMatrix, elementCount * sizeof(float)) != cudaSuccess) {
        printf("Could not allocate device memory\n");
    }
    cudaMemcpy(deviceMatrix, hostMatrix, elementCount * sizeof(float), cudaMemcpyHostToDevice);
    return deviceMatrix;
}

void addOnGpu(const float* M1, const float* M2, float* Mout, int n, int p) {
    float* firstOperand = uploadMatrix(M1, n * p);
    float* secondOperand = uploadMatrix(M2, n * p);

    dim3 threadsPerBlock(p, n);
    launchMatrixAdd(firstOperand, secondOperand, Mout, n, p, threadsPerBlock);

    /* Wait until the GPU has delivered the result. */
    cudaDeviceSynchronize();

    cudaFree(firstOperand);
    cudaFree(secondOperand);
}
