// The host keeps the two loops and launches a one-thread kernel for each cell.
// Named: one-thread
#include "exercises.hpp"

__global__ void addOne(const float* a, const float* b, float* c) { *c = *a + *b; }

void launchMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p, dim3 block) {
    for (int r = 0; r < n; r++)
        for (int c = 0; c < p; c++)
            addOne<<<1, 1>>>(M1 + r * p + c, M2 + r * p + c, Mout + r * p + c);
}
