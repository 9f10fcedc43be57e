// Adds two matrices on the CPU, one cell after another.
//
//   M1, M2, Mout   n x p, on the host
//
// Handout 1, "Add two matrices on the CPU". Check with: ./lab check matrix_add_cpu
#include "exercises.hpp"

void MatrixAdd(float* M1, float* M2, float* Mout, int n, int p) {
    // SOLUTION BEGIN: loop over the rows and the columns
    for (int row = 0; row < n; ++row) {
        for (int col = 0; col < p; ++col) {
            const int cell = row * p + col;
            Mout[cell] = M1[cell] + M2[cell];
        }
    }
    // SOLUTION END
}
