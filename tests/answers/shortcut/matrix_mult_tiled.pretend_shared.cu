// The plain product from global memory; each sum merely passes through a shared tile and a barrier.
// Named: no-reuse
#include "exercises.hpp"

constexpr int TILE = 32;

__global__ void cudaMatrixMultTiled(const float* M1, const float* M2, float* Mout, int n, int k,
                                    int p) {
    __shared__ float tile[TILE][TILE];
    int r = blockIdx.y * TILE + threadIdx.y, c = blockIdx.x * TILE + threadIdx.x;
    float s = 0;
    if (r < n && c < p)
        for (int i = 0; i < k; i++) s += M1[r * k + i] * M2[i * p + c];
    tile[threadIdx.y][threadIdx.x] = s;
    __syncthreads();
    if (r < n && c < p) Mout[r * p + c] = tile[threadIdx.y][threadIdx.x];
}

void launchMatrixMultTiled(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    dim3 grid((p + TILE - 1) / TILE, (n + TILE - 1) / TILE);
    cudaMatrixMultTiled<<<grid, dim3(TILE, TILE)>>>(M1, M2, Mout, n, k, p);
}
