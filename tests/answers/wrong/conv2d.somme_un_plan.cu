// Thinks the filters are the depth of one 3D filter, so sums them all into a single map.
// Indexes the input by filter, as if there were one image for each.
// The output side is fixed at 28.
// Named: filters-summed, input-indexed-by-filter, stale-size
#include "exercises.hpp"

#define TAILLE_C1 28

__global__ void convolution3D(const float* entree, const float* noyau, float* sortie, int largeur,
                              int hauteur, int tn, int profondeur) {
    int lig = blockIdx.x;
    int col = threadIdx.x;
    float somme = 0.0;

    // on parcourt toute la profondeur du noyau
    for (int d = 0; d < profondeur; d++) {
        for (int u = 0; u < tn; u++) {
            for (int v = 0; v < tn; v++) {
                somme += entree[d * largeur * hauteur + (lig + u) * largeur + col + v] *
                         noyau[d * tn * tn + u * tn + v];
            }
        }
    }
    sortie[lig * TAILLE_C1 + col] = somme;
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    convolution3D<<<TAILLE_C1, TAILLE_C1>>>(input, kernels, output, width, height, kernelSize,
                                            kernelCount);
    cudaDeviceSynchronize();
}
