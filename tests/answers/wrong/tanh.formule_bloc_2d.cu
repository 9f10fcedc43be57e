// Writes tanh with exponentials, which gives infinity over infinity for large values.
// A 2-D block with a 1-D index, so 16 threads apply tanh to each value.
// Named: shared-cell
#include "exercises.hpp"

__device__ float activation_tanh(float M) { return (expf(M) - expf(-M)) / (expf(M) + expf(-M)); }

__global__ void appliqueActivation(int taille, float* M) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id < taille) {
        M[id] = activation_tanh(M[id]);
    }
}

void launchTanh(float* data, int count) {
    dim3 bloc(16, 16);  // comme pour la convolution
    dim3 grille((count + bloc.x - 1) / bloc.x);
    appliqueActivation<<<grille, bloc>>>(count, data);
    cudaDeviceSynchronize();
}
