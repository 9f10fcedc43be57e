// Takes the maximum of each square, believing that subsampling means max pooling.
// The sizes 28 and 14 are fixed.
// Named: max-for-mean, stale-size
#include "exercises.hpp"

__global__ void sousEchantillonnage(const float* C1, float* S1) {
    int f = blockIdx.x;
    int lig = threadIdx.y;
    int col = threadIdx.x;

    // on garde le pixel le plus fort
    float m = C1[f * 28 * 28 + 2 * lig * 28 + 2 * col];
    for (int u = 0; u < 2; u++) {
        for (int v = 0; v < 2; v++) {
            float val = C1[f * 28 * 28 + (2 * lig + u) * 28 + 2 * col + v];
            if (val > m) m = val;
        }
    }
    S1[f * 14 * 14 + lig * 14 + col] = m;
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    dim3 bloc(14, 14);
    sousEchantillonnage<<<channels, bloc>>>(input, output);
    cudaDeviceSynchronize();
}
