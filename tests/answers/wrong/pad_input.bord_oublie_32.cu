// Threads cover only the input, so the border's zeros are never written.
// The output is fixed at 32 by 32 with a margin of 2.
// Named: border-not-written, stale-size
#include "exercises.hpp"

// on recopie l'image au centre, le reste vaut deja 0 apres cudaMalloc
__global__ void centrer(const float* img, float* raw_data) {
    int plan = blockIdx.y;
    int lig = blockIdx.x;
    int col = threadIdx.x;
    raw_data[plan * 32 * 32 + (lig + 2) * 32 + col + 2] =
        img[(plan * gridDim.x + lig) * blockDim.x + col];
}

void launchPadInput(const float* input, float* output, int planes, int height, int width,
                    int padding) {
    dim3 grille(height, planes);
    centrer<<<grille, width>>>(input, output);
    cudaDeviceSynchronize();
}
