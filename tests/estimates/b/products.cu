// Matrix products: float and half matrix-matrix, and double matrix-vector.
#include <cuda_fp16.h>
#include <mma.h>

#include "inputs.cuh"

template <bool threadsGoDown>
__global__ void gemmNaive(const float* a, const float* b, float* c, int m, int n, int k) {
    int fast = blockIdx.x * blockDim.x + threadIdx.x, slow = blockIdx.y * blockDim.y + threadIdx.y;
    int row = threadsGoDown ? fast : slow, column = threadsGoDown ? slow : fast;
    if (row >= m || column >= n) return;
    float sum = 0;
    for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}

// A 16 x 16 block computes 64 x 64 outputs.
__global__ void gemmRegisters(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ float tileA[64][17], tileB[16][64];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 64 + ty,
        column = blockIdx.x * 64 + tx;
    float sum[4][4] = {};
    for (int base = 0; base < k; base += 16) {
        for (int i = 0; i < 64; i += 16) {
            tileA[ty + i][tx] = row + i < m && base + tx < k ? a[(row + i) * k + base + tx] : 0;
            tileB[ty][tx + i] =
                base + ty < k && column + i < n ? b[(base + ty) * n + column + i] : 0;
        }
        __syncthreads();
        for (int p = 0; p < 16; ++p)
            for (int i = 0; i < 4; ++i)
                for (int j = 0; j < 4; ++j)
                    sum[i][j] += tileA[ty + 16 * i][p] * tileB[p][tx + 16 * j];
        __syncthreads();
    }
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
            if (row + 16 * i < m && column + 16 * j < n)
                c[(row + 16 * i) * n + column + 16 * j] = sum[i][j];
}

__global__ void halfTiled(const half* a, const half* b, float* c, int n) {
    __shared__ float tileA[32][32], tileB[32][32];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 32 + ty,
        column = blockIdx.x * 32 + tx;
    float sum = 0;
    for (int base = 0; base < n; base += 32) {
        tileA[ty][tx] = __half2float(a[row * n + base + tx]);
        tileB[ty][tx] = __half2float(b[(base + ty) * n + column]);
        __syncthreads();
        for (int p = 0; p < 32; ++p) sum += tileA[ty][p] * tileB[p][tx];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

// Each of a block's 2 x 2 warps computes span x span fragments.
template <int span>
__global__ void halfWmma(const half* a, const half* b, float* c, int n) {
    using namespace nvcuda::wmma;
    int warp = threadIdx.x / 32;
    int row = (blockIdx.y * 2 + warp / 2) * 16 * span,
        column = (blockIdx.x * 2 + warp % 2) * 16 * span;
    fragment<matrix_a, 16, 16, 16, half, row_major> left[span];
    fragment<matrix_b, 16, 16, 16, half, row_major> right[span];
    fragment<accumulator, 16, 16, 16, float> sum[span * span];
    for (auto& part : sum) fill_fragment(part, 0.0f);
    for (int base = 0; base < n; base += 16) {
        for (int i = 0; i < span; ++i) {
            load_matrix_sync(left[i], a + (row + 16 * i) * n + base, n);
            load_matrix_sync(right[i], b + base * n + column + 16 * i, n);
        }
        for (int i = 0; i < span * span; ++i)
            mma_sync(sum[i], left[i / span], right[i % span], sum[i]);
    }
    for (int i = 0; i < span * span; ++i)
        store_matrix_sync(c + (row + i / span * 16) * n + column + i % span * 16, sum[i], n,
                          mem_row_major);
}

template <int lanes>
__global__ void gemv(const double* a, const double* x, double* y, int rows, int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / lanes, lane = threadIdx.x % lanes;
    if (row >= rows) return;
    double sum = 0;
    for (int i = lane; i < columns; i += lanes) sum += a[row * columns + i] * x[i];
    for (int step = lanes / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (lane == 0) y[row] = sum;
}

static void runFloat() {
    const int m = 3000, n = 2200, k = 1700;
    float *a = filled<float>(m * k, randomUnit), *b = filled<float>(k * n, randomUnit);
    float* c = allocate<float>(m * n);
    timed("sgemm_3000x2200x1700", "threads_down", [&] {
        gemmNaive<true><<<dim3(ceilDiv(m, 32), ceilDiv(n, 8)), dim3(32, 8)>>>(a, b, c, m, n, k);
    });
    timed("sgemm_3000x2200x1700", "threads_across", [&] {
        gemmNaive<false><<<dim3(ceilDiv(n, 16), ceilDiv(m, 16)), dim3(16, 16)>>>(a, b, c, m, n, k);
    });
    timed("sgemm_3000x2200x1700", "register_tiles", [&] {
        gemmRegisters<<<dim3(ceilDiv(n, 64), ceilDiv(m, 64)), dim3(16, 16)>>>(a, b, c, m, n, k);
    });
    for (float* buffer : {a, b, c}) cudaFree(buffer);
}

static void runHalf() {
    const int n = 1920;  // a multiple of 96
    auto randomHalf = [](size_t i) { return __float2half(randomUnit(i) - 0.5f); };
    half *a = filled<half>(n * n, randomHalf), *b = filled<half>(n * n, randomHalf);
    float* c = allocate<float>(n * n);
    dim3 grid(n / 32, n / 32);
    timed("hgemm_1920", "shared_tiles", [&] { halfTiled<<<grid, dim3(32, 32)>>>(a, b, c, n); });
    timed("hgemm_1920", "wmma_1x1", [&] { halfWmma<1><<<grid, 128>>>(a, b, c, n); });
    timed("hgemm_1920", "wmma_3x3",
          [&] { halfWmma<3><<<dim3(n / 96, n / 96), 128>>>(a, b, c, n); });
    for (half* buffer : {a, b}) cudaFree(buffer);
    cudaFree(c);
}

static void runVector() {
    const int rows = 7000, columns = 4500;
    double *a = filled<double>(rows * columns, randomUnit),
           *x = filled<double>(columns, randomUnit);
    double* y = allocate<double>(rows);
    timed("dgemv_7000x4500", "thread_per_row",
          [&] { gemv<1><<<ceilDiv(rows, 128), 128>>>(a, x, y, rows, columns); });
    timed("dgemv_7000x4500", "warp_per_row",
          [&] { gemv<32><<<ceilDiv(rows, 8), 256>>>(a, x, y, rows, columns); });
    for (double* buffer : {a, x, y}) cudaFree(buffer);
}

int main() {
    runFloat();
    runHalf();
    runVector();
}
