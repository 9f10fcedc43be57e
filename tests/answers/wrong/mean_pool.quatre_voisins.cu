// Averages four values that follow each other in memory, and not a 2 x 2 square.
// Counts the outputs as a quarter of the inputs, which is too many for odd sizes.
// Named: wrong-index
#include "exercises.hpp"

// 4 pixels en entree -> 1 pixel en sortie
__global__ void moyennage(const float* entree, float* sortie, int nb_sortie) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id < nb_sortie) {
        float somme = 0.0;
        for (int u = 0; u < 4; u++) {
            somme += entree[4 * id + u];
        }
        sortie[id] = somme / 4.0;
    }
}

void launchMeanPool(const float* input, float* output, int channels, int height, int width) {
    int nb_sortie = channels * height * width / 4;
    moyennage<<<nb_sortie / 196 + 1, 196>>>(input, output, nb_sortie);
    cudaDeviceSynchronize();
}
