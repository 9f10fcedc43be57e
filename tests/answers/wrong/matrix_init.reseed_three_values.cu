// Reads 'from -1 to 1' as the whole numbers -1, 0 and 1.
// Calls srand with the time at every call, so two matrices are equal.
// Steps between rows by n instead of p.
// Named: integer-arithmetic, reseeded, rows-and-columns
#include "exercises.hpp"

#include <time.h>

void MatrixInit(float* M, int n, int p) {
    srand(time(NULL));
    int max = 1, min = -1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < p; j++) {
            M[i * n + j] = (float)(rand() % (max - min + 1) + min);
            // printf("%f ", M[i*n+j]);
        }
}
