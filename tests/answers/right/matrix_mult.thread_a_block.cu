// One thread a block, with a double accumulator.
// Warned: block-ignored
#include "exercises.hpp"

__global__ void produit(const float* A, const float* B, float* C, int inner) {
    int i = blockIdx.x, j = blockIdx.y, w = gridDim.y;
    double tmp = 0;
    for (int t = 0; t < inner; t++) {
        tmp += A[i * inner + t] * B[t * w + j];
    }
    C[i * w + j] = tmp;
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    produit<<<dim3(n, p), 1>>>(M1, M2, Mout, k);
    cudaDeviceSynchronize();
}
