// Takes n as the width and p as the height, so it prints p lines of n numbers.
// The format has no separator, so numbers of five characters or more run together.
// Named: rows-and-columns
#include "exercises.hpp"

void MatrixPrint(float* M, int n, int p) {
    for (int y = 0; y < p; y++) {
        for (int x = 0; x < n; x++) printf("%5.2f", M[y * n + x]);
        puts("");
    }
}
