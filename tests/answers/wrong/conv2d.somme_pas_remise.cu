// The sum is not reset between filters, so each map also holds all the earlier ones.
// Height and width are passed to the kernel in the wrong order.
// Named: sum-not-reset, rows-and-columns
#include "exercises.hpp"

__global__ void cudaConv2D(int n, int p, int tn, int nb_noyaux, const float* M, const float* noyaux,
                           float* Mout) {
    // n lignes, p colonnes
    int lig = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int n2 = n - tn + 1;
    int p2 = p - tn + 1;
    float somme = 0.0;

    if (lig < n2 && col < p2) {
        for (int f = 0; f < nb_noyaux; f++) {
            for (int u = 0; u < tn; u++) {
                for (int v = 0; v < tn; v++) {
                    somme += M[(lig + u) * p + col + v] * noyaux[f * tn * tn + u * tn + v];
                }
            }
            Mout[f * n2 * p2 + lig * p2 + col] = somme;
        }
    }
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    dim3 bloc(16, 16);
    dim3 grille(width / 16 + 1, height / 16 + 1);
    cudaConv2D<<<grille, bloc>>>(width, height, kernelSize, kernelCount, input, kernels, output);
    cudaDeviceSynchronize();
}
