// Indexes as if each block were one row, but launches the 2-D block given and a 2-D grid.
// The row length is n and not p.
// There is no bounds guard.
// Named: grid-mismatch, missing-guard
#include "exercises.hpp"

__global__ void additionGPU(const float* A, const float* B, float* C, int n) {
    int lig = blockIdx.x;   // un bloc par ligne
    int col = threadIdx.x;  // un thread par colonne
    C[lig * n + col] = A[lig * n + col] + B[lig * n + col];
}

void launchMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p, dim3 block) {
    dim3 grille((p + block.x - 1) / block.x, (n + block.y - 1) / block.y);
    additionGPU<<<grille, block>>>(M1, M2, Mout, n);
    cudaDeviceSynchronize();
}
