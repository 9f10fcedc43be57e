// Launches a single thread that runs the CPU's three loops.
// Named: one-thread
#include "exercises.hpp"

__global__ void cudaMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    for (int r = 0; r < n; r++)
        for (int c = 0; c < p; c++) {
            float s = 0;
            for (int i = 0; i < k; i++) s += M1[r * k + i] * M2[i * p + c];
            Mout[r * p + c] = s;
        }
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    cudaMatrixMult<<<1, 1>>>(M1, M2, Mout, n, k, p);
}
