// Uses n as the row length of every matrix and as the length of the sum, as for squares.
// The accumulator is an int.
// Ignores the given block: a block per row, a thread per column, so p over 1,024 cannot launch.
// Named: int-accumulator, rows-and-columns
#include "exercises.hpp"

// un bloc = une ligne, un thread = une colonne
__global__ void multGPU(const float* A, const float* B, float* C, int n) {
    int lig = blockIdx.x;
    int col = threadIdx.x;
    int somme = 0;
    for (int i = 0; i < n; i++) {
        somme += A[lig * n + i] * B[i * n + col];
    }
    C[lig * n + col] = somme;
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    multGPU<<<n, p>>>(M1, M2, Mout, n);
    cudaDeviceSynchronize();
}
