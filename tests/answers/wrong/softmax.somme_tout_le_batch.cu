// Normalises over the whole batch instead of over each sample.
// Does not subtract the maximum, so large logits overflow.
// Named: maximum-not-subtracted, wrong-axis
#include "exercises.hpp"

__global__ void cudaSoftMax(const float* entree, float* sortie, int taille) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < taille) {
        // somme de toutes les exponentielles
        float somme = 0;
        for (int j = 0; j < taille; j++) {
            somme += exp(entree[j]);
        }
        sortie[i] = exp(entree[i]) / somme;
    }
}

void launchSoftmax(const float* logits, float* probabilities, int batch, int classes) {
    int taille = batch * classes;
    cudaSoftMax<<<(taille + 31) / 32, 32>>>(logits, probabilities, taille);
    cudaDeviceSynchronize();
}
