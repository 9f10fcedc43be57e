// A flat grid-stride loop with its own block shape.
// Warned: block-ignored
#include "exercises.hpp"

__global__ void add(const float* a, const float* b, float* c, int N) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        c[i] = a[i] + b[i];
}

void launchMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p, dim3 block) {
    add<<<8, 128>>>(M1, M2, Mout, n * p);
}
