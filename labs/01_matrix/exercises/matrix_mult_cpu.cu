// Multiplies two square matrices on the CPU: each cell is a row of M1 times a column of M2.
//
//   M1, M2, Mout   n x n, on the host
//
// Handout 1, "Multiply two matrices on the CPU". Check with: ./lab check matrix_mult_cpu
#include "exercises.hpp"

void MatrixMult(float* M1, float* M2, float* Mout, int n) {
    // SOLUTION BEGIN: for each cell, sum n products
    for (int row = 0; row < n; ++row) {
        for (int col = 0; col < n; ++col) {
            float sum = 0;
            for (int i = 0; i < n; ++i) sum += M1[row * n + i] * M2[i * n + col];
            Mout[row * n + col] = sum;
        }
    }
    // SOLUTION END
}
