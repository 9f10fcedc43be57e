// The grid has rows along x, while the kernel has columns along x.
// M2 is indexed with a row length of k instead of p.
// The kernel uses a fixed block size of 16 but is launched with the caller's block.
// Named: rows-and-columns
#include "exercises.hpp"

#define BLOCK_SIZE 16
#define IDX(r, c, ld) ((r) * (ld) + (c))

__global__ void gpu_matrix_mult(const float* m_a, const float* m_b, float* m_c, int m, int n,
                                int k) {
    int row = blockIdx.y * BLOCK_SIZE + threadIdx.y;
    int col = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    float tmp = 0;
    if (col < k && row < m) {
        for (int i = 0; i < n; i++) tmp += m_a[IDX(row, i, n)] * m_b[IDX(i, col, n)];
        m_c[IDX(row, col, k)] = tmp;
    }
}

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    unsigned int grid_rows = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    unsigned int grid_cols = (p + BLOCK_SIZE - 1) / BLOCK_SIZE;
    dim3 dim_grid(grid_rows, grid_cols);
    gpu_matrix_mult<<<dim_grid, block>>>(M1, M2, Mout, n, k, p);
}
