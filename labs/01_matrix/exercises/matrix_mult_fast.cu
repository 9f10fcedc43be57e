// The product with instruction-level parallelism, which comes close to cuBLAS.
//
//   M1    n x k, on the device
//   M2    k x p
//   Mout  n x p
//
// Half as many threads, with twice the sums each, read shared memory a quarter less. That leaves
// few warps to fill one another's waits, so each thread must have work of its own to do while it
// waits. The sizes may be anything.
//
// Handout 1, "Multiply with fewer, busier threads". Check with: ./lab check matrix_mult_fast
#include <cstdint>

#include "exercises.hpp"

// SOLUTION BEGIN: copy your kernel from matrix_mult_buffered.cu, and keep each thread busier
// A block computes TILE x TILE cells of Mout. TILE is a template parameter, with one of two values.
constexpr int LARGE_TILE = 128;  // 16 x 8 sums in each thread
constexpr int SMALL_TILE = 64;   // 8 x 4
constexpr int DEPTH = 8;         // a block goes this far along k in each round

constexpr int THREADS_DOWN = 8;
constexpr int THREADS_ACROSS = 16;
constexpr int THREADS = THREADS_DOWN * THREADS_ACROSS;

// The tile of M1 is transposed, so that a thread's piece of a column lies side by side. With 4
// floats of padding, the threads that write it use different banks.
template <int TILE>
struct alignas(sizeof(float4)) Tiles {
    float m1[DEPTH][TILE + 4];
    float m2[DEPTH][TILE];
};

// This thread's part of the next tiles, which waits in registers.
template <int TILE>
struct Prefetched {
    static constexpr int LOADS = TILE * DEPTH / (4 * THREADS);
    float4 m1[LOADS];
    float4 m2[LOADS];
};

// What a thread needs for one step along k: a piece of a column of M1, and of a row of M2.
template <int TILE>
struct Factors {
    float4 m1[TILE / THREADS_DOWN / 4];
    float4 m2[TILE / THREADS_ACROSS / 4];
};

// This thread's cells of Mout.
template <int TILE>
struct Sums {
    static constexpr int ROWS = TILE / THREADS_DOWN;
    static constexpr int COLS = TILE / THREADS_ACROSS;
    float cells[ROWS][COLS];
};

// Four cells of a row, from `col` on. Cells outside a matrix count as zero.
template <bool ALIGNED>
__device__ float4 loadFloat4(const float* M, int rows, int cols, int row, int col) {
    float4 cells = make_float4(0, 0, 0, 0);
    if (row >= rows || col >= cols) return cells;
    const float* first = M + static_cast<size_t>(row) * cols + col;
    if (ALIGNED) return *reinterpret_cast<const float4*>(first);
    cells.x = first[0];
    if (col + 1 < cols) cells.y = first[1];
    if (col + 2 < cols) cells.z = first[2];
    if (col + 3 < cols) cells.w = first[3];
    return cells;
}

template <bool ALIGNED>
__device__ void storeFloat4(const float* cells, float* M, int rows, int cols, int row, int col) {
    if (row >= rows || col >= cols) return;
    float* first = M + static_cast<size_t>(row) * cols + col;
    if (ALIGNED) {
        *reinterpret_cast<float4*>(first) = make_float4(cells[0], cells[1], cells[2], cells[3]);
    } else {
        for (int i = 0; i < 4; ++i)
            if (col + i < cols) first[i] = cells[i];
    }
}

// Neighbouring threads take neighbouring float4s of a tile. The index counts floats.
__device__ int indexInTile(int load) { return 4 * (load * THREADS + threadIdx.x); }

template <int TILE, bool ALIGNED>
__device__ Prefetched<TILE> prefetch(const float* M1, const float* M2, int n, int k, int p,
                                     int start) {
    const int top = blockIdx.y * TILE;
    const int left = blockIdx.x * TILE;
    Prefetched<TILE> next;
    for (int i = 0; i < Prefetched<TILE>::LOADS; ++i) {
        const int row = indexInTile(i) / DEPTH;
        const int col = indexInTile(i) % DEPTH;
        next.m1[i] = loadFloat4<ALIGNED>(M1, n, k, top + row, start + col);
    }
    for (int i = 0; i < Prefetched<TILE>::LOADS; ++i) {
        const int row = indexInTile(i) / TILE;
        const int col = indexInTile(i) % TILE;
        next.m2[i] = loadFloat4<ALIGNED>(M2, k, p, start + row, left + col);
    }
    return next;
}

template <int TILE>
__device__ void fillTiles(Tiles<TILE>& tiles, const Prefetched<TILE>& next) {
    for (int i = 0; i < Prefetched<TILE>::LOADS; ++i) {
        const int row = indexInTile(i) / DEPTH;
        const int col = indexInTile(i) % DEPTH;
        tiles.m1[col][row] = next.m1[i].x;
        tiles.m1[col + 1][row] = next.m1[i].y;
        tiles.m1[col + 2][row] = next.m1[i].z;
        tiles.m1[col + 3][row] = next.m1[i].w;
    }
    for (int i = 0; i < Prefetched<TILE>::LOADS; ++i) {
        const int row = indexInTile(i) / TILE;
        const int col = indexInTile(i) % TILE;
        *reinterpret_cast<float4*>(&tiles.m2[row][col]) = next.m2[i];
    }
}

// Where this thread's sum (r, c) lies in the block's tile. Its cells come in groups of four, which
// are spread out so that neighbouring threads have neighbouring groups: no bank conflicts.
__device__ int rowInTile(int r) {
    const int group = r / 4 * THREADS_DOWN + threadIdx.x / THREADS_ACROSS;
    return 4 * group + r % 4;
}

__device__ int colInTile(int c) {
    const int group = c / 4 * THREADS_ACROSS + threadIdx.x % THREADS_ACROSS;
    return 4 * group + c % 4;
}

template <int TILE>
__device__ Factors<TILE> readFactors(const Tiles<TILE>& tiles, int step) {
    Factors<TILE> factors;
    for (int i = 0; i < Sums<TILE>::ROWS / 4; ++i)
        factors.m1[i] = *reinterpret_cast<const float4*>(&tiles.m1[step][rowInTile(4 * i)]);
    for (int i = 0; i < Sums<TILE>::COLS / 4; ++i)
        factors.m2[i] = *reinterpret_cast<const float4*>(&tiles.m2[step][colInTile(4 * i)]);
    return factors;
}

// An array stays in registers only if the compiler knows every index, so the loops are unrolled.
template <int TILE>
__device__ void addProducts(const Factors<TILE>& factors, Sums<TILE>& sums) {
    const float* m1 = reinterpret_cast<const float*>(factors.m1);
    const float* m2 = reinterpret_cast<const float*>(factors.m2);
#pragma unroll
    for (int r = 0; r < Sums<TILE>::ROWS; ++r) {
#pragma unroll
        for (int c = 0; c < Sums<TILE>::COLS; ++c) sums.cells[r][c] += m1[r] * m2[c];
    }
}

template <int TILE, bool ALIGNED>
__device__ void storeSums(const Sums<TILE>& sums, float* Mout, int n, int p) {
#pragma unroll
    for (int r = 0; r < Sums<TILE>::ROWS; ++r) {
#pragma unroll
        for (int c = 0; c < Sums<TILE>::COLS; c += 4) {
            const int row = blockIdx.y * TILE + rowInTile(r);
            const int col = blockIdx.x * TILE + colInTile(c);
            storeFloat4<ALIGNED>(&sums.cells[r][c], Mout, n, p, row, col);
        }
    }
}

// __launch_bounds__ keeps the registers few enough for 2 blocks to share a multiprocessor.
template <int TILE, bool ALIGNED>
__global__ void __launch_bounds__(THREADS, 2)
    cudaMatrixMultFast(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    __shared__ Tiles<TILE> tiles[2];  // one is read while the other is filled
    Sums<TILE> sums = {};

    int current = 0;
    fillTiles(tiles[current], prefetch<TILE, ALIGNED>(M1, M2, n, k, p, 0));
    __syncthreads();  // the first tiles are whole before anyone reads them
    Factors<TILE> factors = readFactors(tiles[current], 0);

    for (int start = 0; start < k; start += DEPTH) {
        const Prefetched<TILE> next = prefetch<TILE, ALIGNED>(M1, M2, n, k, p, start + DEPTH);
#pragma unroll
        for (int step = 1; step <= DEPTH; ++step) {
            if (step == DEPTH) {  // the next factors are the first of the next tiles
                current = 1 - current;
                fillTiles(tiles[current], next);
                __syncthreads();  // the new tiles are whole, and nobody still reads the old ones
            }
            // These reads travel during the multiply-adds, which do not need them.
            const Factors<TILE> nextFactors = readFactors(tiles[current], step % DEPTH);
            addProducts(factors, sums);
            factors = nextFactors;
        }
    }
    storeSums<TILE, ALIGNED>(sums, Mout, n, p);
}

// A float4 must start at a multiple of 16 bytes.
bool rowsAreAligned(const float* M, int cols) {
    return reinterpret_cast<std::uintptr_t>(M) % sizeof(float4) == 0 && cols % 4 == 0;
}

int divideUp(int count, int size) { return (count + size - 1) / size; }

template <int TILE>
void launchWithTile(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    const dim3 grid(divideUp(p, TILE), divideUp(n, TILE));
    if (rowsAreAligned(M1, k) && rowsAreAligned(M2, p) && rowsAreAligned(Mout, p)) {
        cudaMatrixMultFast<TILE, true><<<grid, THREADS>>>(M1, M2, Mout, n, k, p);
    } else {
        cudaMatrixMultFast<TILE, false><<<grid, THREADS>>>(M1, M2, Mout, n, k, p);
    }
}

// A kernel lasts as long as its busiest multiprocessor works. At n = p = 1000, the busiest of an
// H100's 132 gets one of the 64 large tiles, or else two of the 256 small ones: half as many cells.
double cellsOfBusiestMultiprocessor(int tile, int n, int p) {
    int device = 0;
    int multiprocessors = 1;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    const int tiles = divideUp(n, tile) * divideUp(p, tile);
    return 1.0 * divideUp(tiles, multiprocessors) * tile * tile;
}

// A small tile reads more for each multiply-add. On an H100, a cell takes this many times as long.
constexpr double SMALL_TILE_COST = 1.17;
// SOLUTION END

void launchMatrixMultFast(const float* M1, const float* M2, float* Mout, int n, int k, int p) {
    // SOLUTION BEGIN: launch it, with float4 loads only where every row is aligned for them
    const double withSmall = SMALL_TILE_COST * cellsOfBusiestMultiprocessor(SMALL_TILE, n, p);
    const double withLarge = cellsOfBusiestMultiprocessor(LARGE_TILE, n, p);
    if (withSmall < withLarge) {
        launchWithTile<SMALL_TILE>(M1, M2, Mout, n, k, p);
    } else {
        launchWithTile<LARGE_TILE>(M1, M2, Mout, n, k, p);
    }
    // SOLUTION END
}
