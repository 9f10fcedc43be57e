// The values run from 0 to 1.
// The row stride is n, not p.
// Named: wrong-range, rows-and-columns
#include "exercises.hpp"

void MatrixInit(float* M, int n, int p) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < p; j++) {
            M[i * n + j] = (float)rand() / RAND_MAX;
        }
    }
}
