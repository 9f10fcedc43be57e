// Reuses lab 2's one-image convolution: only input channel 0, one square for each filter.
// The filter is fixed at 5 by 5.
// Only the first sample of the batch is computed.
// Named: channels-not-summed, stale-size
#include "exercises.hpp"

#define TAILLE_NOYAU 5

// un bloc par noyau, un thread par pixel de sortie
__global__ void cudaConv2D(const float* image, const float* noyaux, const float* biais,
                           float* sortie, int largeur) {
    int f = blockIdx.x;
    int lig = threadIdx.y;
    int col = threadIdx.x;
    float somme = biais[f];
    for (int i = 0; i < TAILLE_NOYAU; i++) {
        for (int j = 0; j < TAILLE_NOYAU; j++) {
            somme += image[(lig + i) * largeur + col + j] * noyaux[f * 25 + i * TAILLE_NOYAU + j];
        }
    }
    sortie[f * blockDim.x * blockDim.y + lig * blockDim.x + col] = somme;
}

void launchConvForward(const float* input, const float* weights, const float* bias, float* output,
                       int batch, int inChannels, int height, int width, int outChannels,
                       int kernelSize) {
    dim3 threads(width - kernelSize + 1, height - kernelSize + 1);
    cudaConv2D<<<outChannels, threads>>>(input, weights, bias, output, width);
    cudaDeviceSynchronize();
}
