// Takes an identity filter to be the identity matrix, with ones all along the diagonal.
// MatrixUnit steps from row to row by n and not by p.
// The stride between filters is fixed at 25.
// Named: rows-and-columns, identity-matrix, stale-size
#include "exercises.hpp"

void MatrixUnit(float* M, int n, int p, float value) {
    for (int i = 0; i < n; i++) {      // row
        for (int j = 0; j < p; j++) {  // column
            M[i * n + j] = value;
        }
    }
}

void Id_Kernel(float* kernels, int kernelSize, int kernelCount) {
    for (int k = 0; k < kernelCount; k++) {
        for (int i = 0; i < kernelSize; i++) {
            for (int j = 0; j < kernelSize; j++) {
                if (i == j) {
                    kernels[k * 25 + i * kernelSize + j] = 1;
                } else {
                    kernels[k * 25 + i * kernelSize + j] = 0;
                }
            }
        }
    }
}
