#include <mma.h>

#include "support.cuh"

using namespace nvcuda;

constexpr int kSide = 32;

// Each warp makes one tile of C = 2 * (A * B + C), by way of shared memory.
template <int M, int N, int K, typename Factor, typename Stored, typename Sum>
__global__ void multiply(const Stored* A, const Stored* B, Sum* C) {
    __shared__ __align__(32) Stored tileA[kSide * kSide];
    for (int i = threadIdx.x; i < kSide * kSide; i += blockDim.x) tileA[i] = A[i];
    __syncthreads();

    const int warp = threadIdx.x / warpSize;
    const int row = warp / (kSide / N) * M, column = warp % (kSide / N) * N;
    wmma::fragment<wmma::matrix_a, M, N, K, Factor, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, M, N, K, Factor, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sum, old;
    wmma::fill_fragment(sum, 0);
    for (int k = 0; k < kSide; k += K) {
        wmma::load_matrix_sync(a, tileA + row * kSide + k, kSide);
        wmma::load_matrix_sync(b, B + column * kSide + k, kSide);
        wmma::mma_sync(sum, a, b, sum);
    }
    wmma::load_matrix_sync(old, C + column * kSide + row, kSide, wmma::mem_col_major);
    for (int i = 0; i < sum.num_elements; ++i) sum.x[i] = 2 * (sum.x[i] + old.x[i]);
    wmma::store_matrix_sync(C + column * kSide + row, sum, kSide, wmma::mem_col_major);
    if (threadIdx.x == 0) printf("%d %d %d\n", a.num_elements, b.num_elements, sum.num_elements);
}

template <int M, int N, int K, typename Factor, typename Stored, typename Sum>
void show(const char* name) {
    const Array<Stored> A(kSide * kSide, 7), B(kSide * kSide, 5);
    const Array<Sum> C(kSide * kSide, 3);
    multiply<M, N, K, Factor, Stored, Sum><<<1, kSide * kSide / (M * N) * 32>>>(A, B, C);
    C.show(name);
}

int main() {
    show<16, 16, 16, half, half, float>("half");
    show<32, 8, 16, nv_bfloat16, nv_bfloat16, float>("bfloat16");
    show<8, 32, 16, signed char, signed char, int>("char");
    show<16, 16, 8, wmma::precision::tf32, float, float>("tf32");
    show<8, 8, 4, double, double, double>("double");
}
