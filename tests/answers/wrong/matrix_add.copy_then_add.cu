// Every thread of a 2-D block uses only its x index, so several threads update one cell.
// M2 is added into Mout over the whole grid with no bounds guard.
// Named: shared-cell
#include "exercises.hpp"

__global__ void cudaMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Mout[i] += M2[i];
}

void launchMatrixAdd(const float* M1, const float* M2, float* Mout, int n, int p, dim3 block) {
    int N = n * p;
    cudaMemcpy(Mout, M1, N * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaMatrixAdd<<<(N + block.x - 1) / block.x, block>>>(M1, M2, Mout, n, p);
}
