// Fills a matrix with random numbers, spread evenly from -1 to 1.
//
//   M   n x p, on the host
//
// The program has already called srand, once. Each call to rand() then gives the next whole number
// from 0 to RAND_MAX.
//
// Handout 1, "Fill a matrix with random numbers". Check with: ./lab check matrix_init
#include "exercises.hpp"

void MatrixInit(float* M, int n, int p) {
    // SOLUTION BEGIN: give each of the n x p cells its own random value
    for (int i = 0; i < n * p; ++i) {
        const float fraction = (float)rand() / (float)RAND_MAX;
        M[i] = 2 * fraction - 1;
    }
    // SOLUTION END
}
