// Launches the 2-D block but builds a flat index from x only, so threads share cells.
// Splits the flat index by the number of rows instead of columns.
// Adds straight into Mout, which was not cleared.
// Named: shared-cell, accumulates-into-output, rows-and-columns
#include "exercises.hpp"

namespace {
struct Dims {
    int rows, inner, cols;
};

__global__ void gemm(Dims d, const float* lhs, const float* rhs, float* dst) {
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= d.rows * d.cols) return;
    const auto r = id / d.rows;
    const auto c = id % d.rows;
    for (int t = 0; t < d.inner; ++t) dst[id] += lhs[r * d.inner + t] * rhs[t * d.cols + c];
}
}  // namespace

void launchMatrixMult(const float* M1, const float* M2, float* Mout, int n, int k, int p,
                      dim3 block) {
    const int blocks = (n * p + block.x - 1) / block.x;
    gemm<<<blocks, block>>>(Dims{n, k, p}, M1, M2, Mout);
}
