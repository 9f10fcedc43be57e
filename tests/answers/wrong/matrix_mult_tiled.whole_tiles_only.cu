// The number of rounds is rounded down, so the last part of k is dropped.
// Threads outside Mout leave before loading their cells of the tiles.
// There is no barrier between using a tile and loading the next.
// Named: missing-barrier
#include "exercises.hpp"

#define TILE_WIDTH 16

__global__ void mm_shared(const float* d_m, const float* d_n, float* d_p, int h, int w, int mid) {
    __shared__ float ds_m[TILE_WIDTH][TILE_WIDTH];
    __shared__ float ds_n[TILE_WIDTH][TILE_WIDTH];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE_WIDTH + ty;
    int col = blockIdx.x * TILE_WIDTH + tx;
    if (row >= h || col >= w) return;
    float p_value = 0;
    for (int ph = 0; ph < mid / TILE_WIDTH; ph++) {
        ds_m[ty][tx] = d_m[row * mid + ph * TILE_WIDTH + tx];
        ds_n[ty][tx] = d_n[(ph * TILE_WIDTH + ty) * w + col];
        __syncthreads();
        for (int i = 0; i < TILE_WIDTH; i++) p_value += ds_m[ty][i] * ds_n[i][tx];
    }
    d_p[row * w + col] = p_value;
}

void launchMatrixMultTiled(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    dim3 dim_block(TILE_WIDTH, TILE_WIDTH);
    dim3 dim_grid((p - 1) / TILE_WIDTH + 1, (n - 1) / TILE_WIDTH + 1);
    mm_shared<<<dim_grid, dim_block>>>(M1, M2, Mout, n, p, k);
}
