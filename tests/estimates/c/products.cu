// Matrix products: half-precision GEMM, double matrix-vector and sparse matrix-vector.
#include "inputs.cuh"

#include <cuda_fp16.h>
#include <mma.h>

#include <cstdint>

constexpr int kM = 3200, kN = 2880, kK = 1920;  // all multiples of 64

__global__ void gemmRowsAcrossLanes(const half* a, const half* b, float* c) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < kK; ++k)
        sum += __half2float(a[row * kK + k]) * __half2float(b[k * kN + col]);
    c[row * kN + col] = sum;
}

// A 16 x 16 block computes a 64 x 64 tile.
__global__ void gemmRegisterTiles(const half* a, const half* b, float* c) {
    __shared__ float tileA[64][17], tileB[16][64];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 64 + y, col = blockIdx.x * 64 + x;
    float sum[4][4] = {};
    for (int base = 0; base < kK; base += 16) {
        for (int i = 0; i < 64; i += 16) {
            tileA[y + i][x] = __half2float(a[(row + i) * kK + base + x]);
            tileB[y][x + i] = __half2float(b[(base + y) * kN + col + i]);
        }
        __syncthreads();
        for (int k = 0; k < 16; ++k)
            for (int i = 0; i < 4; ++i)
                for (int j = 0; j < 4; ++j)
                    sum[i][j] += tileA[y + 16 * i][k] * tileB[k][x + 16 * j];
        __syncthreads();
    }
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) c[(row + 16 * i) * kN + col + 16 * j] = sum[i][j];
}

// Each of four warps computes a 16 x 64 strip.
__global__ void gemmWmma(const half* a, const half* b, float* c) {
    using namespace nvcuda::wmma;
    int row = blockIdx.y * 64 + threadIdx.x / 32 * 16, col = blockIdx.x * 64;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sum[4];
    for (int j = 0; j < 4; ++j) fill_fragment(sum[j], 0.0f);
    for (int k = 0; k < kK; k += 16) {
        load_matrix_sync(left, a + row * kK + k, kK);
        for (int j = 0; j < 4; ++j) {
            load_matrix_sync(right, b + k * kN + col + 16 * j, kN);
            mma_sync(sum[j], left, right, sum[j]);
        }
    }
    for (int j = 0; j < 4; ++j)
        store_matrix_sync(c + row * kN + col + 16 * j, sum[j], kN, mem_row_major);
}

template <int Lanes, typename T>
__device__ T groupSum(T value) {
    for (int d = Lanes / 2; d > 0; d /= 2) value += __shfl_down_sync(~0u, value, d, Lanes);
    return value;
}

template <int Lanes>
__global__ void gemv(const double* a, const double* x, double* y, int rows, int cols) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / Lanes, lane = threadIdx.x % Lanes;
    double sum = 0;
    if (row < rows)
        for (int c = lane; c < cols; c += Lanes) sum += a[row * cols + c] * x[c];
    sum = groupSum<Lanes>(sum);
    if (row < rows && lane == 0) y[row] = sum;
}

template <int Lanes>
__global__ void spmv(const int* starts, const int* columns, const float* values, const float* x,
                     float* y, int rows) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / Lanes, lane = threadIdx.x % Lanes;
    float sum = 0;
    if (row < rows)
        for (int i = starts[row] + lane; i < starts[row + 1]; i += Lanes)
            sum += values[i] * x[columns[i]];
    sum = groupSum<Lanes>(sum);
    if (row < rows && lane == 0) y[row] = sum;
}

int main() {
    auto *a = upload<half>(kM * kK, unit), *b = upload<half>(kK * kN, unit);
    auto* c = zeros<float>(kM * kN);
    const dim3 tiles(kN / 64, kM / 64);
    timed("hgemm_3200x2880x1920", "rows_across_lanes",
          [&] { gemmRowsAcrossLanes<<<dim3(kM / 32, kN / 8), dim3(32, 8)>>>(a, b, c); });
    timed("hgemm_3200x2880x1920", "register_tiles",
          [&] { gemmRegisterTiles<<<tiles, dim3(16, 16)>>>(a, b, c); });
    timed("hgemm_3200x2880x1920", "wmma", [&] { gemmWmma<<<tiles, 128>>>(a, b, c); });
    release(a, b, c);

    const int rows = 9001, cols = 5003;
    auto *matrix = upload<double>(rows * cols, unit), *x = upload<double>(cols, unit);
    auto* y = zeros<double>(rows);
    timed("dgemv_9001x5003", "thread_per_row",
          [&] { gemv<1><<<blocksFor(rows, 128), 128>>>(matrix, x, y, rows, cols); });
    timed("dgemv_9001x5003", "warp_per_row",
          [&] { gemv<32><<<blocksFor(rows, 8), 256>>>(matrix, x, y, rows, cols); });
    release(matrix, x, y);

    const int n = 750000;
    int entries = 0;  // rows hold 4 to 43 entries
    auto* starts =
        upload<int>(n + 1, [&](size_t i, uint32_t r) { return entries += i ? 4 + r % 40 : 0; });
    auto* columns = upload<int>(entries, [&](size_t, uint32_t r) { return r % n; });
    auto *values = upload<float>(entries, unit), *u = upload<float>(n, unit), *v = zeros<float>(n);
    timed("spmv_csr_750k", "thread_per_row",
          [&] { spmv<1><<<blocksFor(n, 256), 256>>>(starts, columns, values, u, v, n); });
    timed("spmv_csr_750k", "eight_lanes_per_row",
          [&] { spmv<8><<<blocksFor(n, 32), 256>>>(starts, columns, values, u, v, n); });
    timed("spmv_csr_750k", "warp_per_row",
          [&] { spmv<32><<<blocksFor(n, 2), 64>>>(starts, columns, values, u, v, n); });
    release(starts, columns, values, u, v);
}
