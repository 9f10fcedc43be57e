// A matrix product that comes close to cuBLAS, with register tiles and vector loads.
//
//   M1    n x k
//   M2    k x p
//   Mout  n x p
//
// The tiled kernel reads shared memory twice for each multiply-add, and that is what holds it back.
// A thread that keeps r x c sums in registers needs only r + c reads for r * c multiply-adds.
// The sizes may be anything, and the pointers need not be aligned to more than a float.
//
// Handout 1, "Multiply with register tiles". Check with: ./lab check matrix_mult_fast
#include <cstdint>

#include "exercises.hpp"

// SOLUTION BEGIN: write a kernel in which each thread computes a small tile of Mout
namespace {

// A block computes a 128x128 tile, walking along k in slices of 8. Each of its 128 threads holds
// 16x8 sums, so 6 reads of 16 bytes from shared memory feed 128 multiply-adds.
constexpr int kTile = 128;
constexpr int kDepth = 8;
constexpr int kThreadRows = 16;
constexpr int kThreadCols = 8;

constexpr int kThreadsDown = kTile / kThreadRows;
constexpr int kThreadsAcross = kTile / kThreadCols;
constexpr int kThreads = kThreadsDown * kThreadsAcross;
constexpr int kFetches = kTile * kDepth / (4 * kThreads);  // by a thread, from each matrix

// Four floats that move in one instruction: a float4 that can be indexed.
struct alignas(16) Four {
    float at[4];
};

struct Place {
    int row, col;
};

// ---- Global memory. Cells outside the matrix read as zero, and are never written.

template <bool kAligned>
__device__ Four loadFour(const float* M, int rows, int cols, int row, int col) {
    Four four = {};
    if (row >= rows || col >= cols) return four;
    const float* first = M + static_cast<size_t>(row) * cols + col;
    if constexpr (kAligned) {
        four = *reinterpret_cast<const Four*>(first);
    } else {
        for (int i = 0; i < 4; ++i)
            if (col + i < cols) four.at[i] = first[i];
    }
    return four;
}

template <bool kAligned>
__device__ void storeFour(Four four, float* M, int rows, int cols, int row, int col) {
    if (row >= rows || col >= cols) return;
    float* first = M + static_cast<size_t>(row) * cols + col;
    if constexpr (kAligned) {
        *reinterpret_cast<Four*>(first) = four;
    } else {
        for (int i = 0; i < 4; ++i)
            if (col + i < cols) first[i] = four.at[i];
    }
}

// ---- From global to shared memory, by way of registers.

// The slice of M1 is stored transposed, so that a thread's rows lie side by side. Its 4 spare
// columns make the threads that write it fall in different banks.
struct Slices {
    Four left[kDepth][kTile / 4 + 1];
    Four right[kDepth][kTile / 4];
};

// One thread's share of the next slices.
struct Share {
    Four left[kFetches], right[kFetches];
};

// Neighbouring threads take neighbouring floats of a slice that is `width` wide.
__device__ Place placeInSlice(int fetch, int width) {
    const int index = 4 * (fetch * kThreads + static_cast<int>(threadIdx.x));
    return {index / width, index % width};
}

template <bool kAligned>
__device__ Share fetchShare(const float* M1, const float* M2, int n, int k, int p, Place tile,
                            int start) {
    Share share;
    for (int i = 0; i < kFetches; ++i) {
        const Place at = placeInSlice(i, kDepth);
        share.left[i] = loadFour<kAligned>(M1, n, k, tile.row + at.row, start + at.col);
    }
    for (int i = 0; i < kFetches; ++i) {
        const Place at = placeInSlice(i, kTile);
        share.right[i] = loadFour<kAligned>(M2, k, p, start + at.row, tile.col + at.col);
    }
    return share;
}

__device__ void publishShare(const Share& share, Slices& slices) {
    for (int i = 0; i < kFetches; ++i) {
        const Place at = placeInSlice(i, kDepth);
        for (int j = 0; j < 4; ++j)
            slices.left[at.col + j][at.row / 4].at[at.row % 4] = share.left[i].at[j];
    }
    for (int i = 0; i < kFetches; ++i) {
        const Place at = placeInSlice(i, kTile);
        slices.right[at.row][at.col / 4] = share.right[i];
    }
}

// ---- From shared memory to the sums.

// A thread's columns come in groups of four that are dealt out like cards, and so do its rows.
// Neighbouring threads then read neighbouring addresses, with no bank conflict.
__device__ int rowGroup(int i) { return i * kThreadsDown + threadIdx.x / kThreadsAcross; }
__device__ int colGroup(int i) { return i * kThreadsAcross + threadIdx.x % kThreadsAcross; }

// What a thread needs for one step along k: a piece of a column of M1, and of a row of M2.
struct Factors {
    Four left[kThreadRows / 4], right[kThreadCols / 4];
};

__device__ Factors readFactors(const Slices& slices, int step) {
    Factors factors;
    for (int i = 0; i < kThreadRows / 4; ++i) factors.left[i] = slices.left[step][rowGroup(i)];
    for (int i = 0; i < kThreadCols / 4; ++i) factors.right[i] = slices.right[step][colGroup(i)];
    return factors;
}

// An array stays in registers only if every index is known when compiling: hence the unrolling.
__device__ void addProducts(const Factors& factors, Four sums[kThreadRows][kThreadCols / 4]) {
#pragma unroll
    for (int r = 0; r < kThreadRows; ++r) {
        const float left = factors.left[r / 4].at[r % 4];
#pragma unroll
        for (int c = 0; c < kThreadCols; ++c)
            sums[r][c / 4].at[c % 4] += left * factors.right[c / 4].at[c % 4];
    }
}

// Every load is asked for well before it is needed: the next slices while these are multiplied,
// and the next step's factors during this step's 128 multiply-adds.
template <bool kAligned>
__global__ void __launch_bounds__(kThreads, 2)
    cudaMatrixMultFast(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    __shared__ Slices slices[2];  // one is read while the other is filled
    const Place tile = {static_cast<int>(blockIdx.y * kTile), static_cast<int>(blockIdx.x * kTile)};
    Four sums[kThreadRows][kThreadCols / 4] = {};

    int turn = 0;
    publishShare(fetchShare<kAligned>(M1, M2, n, k, p, tile, 0), slices[turn]);
    __syncthreads();  // the first slices are complete
    Factors factors = readFactors(slices[turn], 0);

    for (int start = 0; start < k; start += kDepth) {
        const Share share = fetchShare<kAligned>(M1, M2, n, k, p, tile, start + kDepth);
#pragma unroll
        for (int step = 1; step <= kDepth; ++step) {
            if (step == kDepth) {
                turn ^= 1;
                publishShare(share, slices[turn]);
                __syncthreads();  // the new slices are complete, and nobody still reads the old
            }
            const Factors next = readFactors(slices[turn], step % kDepth);
            addProducts(factors, sums);
            factors = next;
        }
    }

#pragma unroll
    for (int r = 0; r < kThreadRows; ++r) {
        const int row = tile.row + 4 * rowGroup(r / 4) + r % 4;
#pragma unroll
        for (int i = 0; i < kThreadCols / 4; ++i)
            storeFour<kAligned>(sums[r][i], Mout, n, p, row, tile.col + 4 * colGroup(i));
    }
}

// A 16-byte load or store must start at a multiple of 16 bytes.
bool rowsAreAligned(const float* M, int cols) {
    return reinterpret_cast<std::uintptr_t>(M) % sizeof(Four) == 0 && cols % 4 == 0;
}

}  // namespace
// SOLUTION END

void launchMatrixMultFast(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    // SOLUTION BEGIN: launch it, with 16-byte loads only where every row is aligned for them
    const dim3 grid((p + kTile - 1) / kTile, (n + kTile - 1) / kTile);
    if (rowsAreAligned(M1, k) && rowsAreAligned(M2, p) && rowsAreAligned(Mout, p)) {
        cudaMatrixMultFast<true><<<grid, kThreads>>>(M1, M2, Mout, n, k, p);
    } else {
        cudaMatrixMultFast<false><<<grid, kThreads>>>(M1, M2, Mout, n, k, p);
    }
    // SOLUTION END
}
