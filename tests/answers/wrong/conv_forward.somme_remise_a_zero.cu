// The sum is reset inside the channel loop, so only the last channel counts.
// The input's rows are stepped by the height instead of the width.
// The bias is indexed by the sample instead of the filter.
// Named: channels-not-summed, wrong-index, rows-and-columns
#include "exercises.hpp"

__global__ void convolution(const float* E, const float* W, const float* B, float* S, int nbCanaux,
                            int H, int L, int K) {
    int ech = blockIdx.x, filtre = blockIdx.y;
    int Hs = H - K + 1, Ls = L - K + 1;
    int lig = blockIdx.z, col = threadIdx.x;
    float somme = 0;
    for (int c = 0; c < nbCanaux; c++) {
        somme = 0;  // initialisation
        for (int i = 0; i < K; i++) {
            for (int j = 0; j < K; j++) {
                float pixel = E[(ech * nbCanaux + c) * H * L + (lig + i) * H + col + j];
                somme += pixel * W[(filtre * nbCanaux + c) * K * K + i * K + j];
            }
        }
    }
    S[(ech * gridDim.y + filtre) * Hs * Ls + lig * Ls + col] = somme + B[ech];
}

void launchConvForward(const float* input, const float* weights, const float* bias, float* output,
                       int batch, int inChannels, int height, int width, int outChannels,
                       int kernelSize) {
    dim3 grille(batch, outChannels, height - kernelSize + 1);
    convolution<<<grille, width - kernelSize + 1>>>(input, weights, bias, output, inChannels,
                                                    height, width, kernelSize);
}
