// The output side is n - (k-1)/2 where it should be n - (k-1).
// The filter's offset is f * k and not f * k * k.
// Named: output-size, wrong-stride
#include "exercises.hpp"

__global__ void cudaConv(const float* M, const float* noyau, float* Mout, int nb_col, int tn,
                         int lig_out, int col_out) {
    int lig = blockIdx.x;
    int f = blockIdx.y;
    int col = threadIdx.x;

    if (lig < lig_out && col < col_out) {
        float somme = 0.0;
        int decalage = f * tn;  // debut du noyau f
        for (int u = 0; u < tn; u++) {
            for (int v = 0; v < tn; v++) {
                somme += M[(lig + u) * nb_col + col + v] * noyau[decalage + u * tn + v];
            }
        }
        Mout[f * lig_out * col_out + lig * col_out + col] = somme;
    }
}

void launchConv2D(const float* input, const float* kernels, float* output, int height, int width,
                  int kernelSize, int kernelCount) {
    int bord = (kernelSize - 1) / 2;
    int lig_out = height - bord;
    int col_out = width - bord;
    dim3 grille(lig_out, kernelCount);
    cudaConv<<<grille, col_out>>>(input, kernels, output, width, kernelSize, lig_out, col_out);
    cudaDeviceSynchronize();
}
