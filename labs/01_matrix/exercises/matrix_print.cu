// Prints a matrix as n lines of p numbers, each with at least one decimal.
//
//   M   n x p, on the host
//
// Handout 1, "Print a matrix". Check with: ./lab check matrix_print
#include "exercises.hpp"

void MatrixPrint(float* M, int n, int p) {
    // SOLUTION BEGIN: print one line for each row
    for (int row = 0; row < n; ++row) {
        for (int col = 0; col < p; ++col) printf(" %7.3f", M[row * p + col]);
        printf("\n");
    }
    // SOLUTION END
}
