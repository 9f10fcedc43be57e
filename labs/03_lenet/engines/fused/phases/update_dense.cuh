// Updates one tile of a dense layer. Its gradient is a matrix product over the batch's records,
// gradOutputs (transposed) x inputs, tiled through shared memory as in lab 1.
#pragma once

#include <cstddef>

#include "engines/fused/phases/batch.cuh"
#include "engines/fused/phases/grid_barrier.cuh"
#include "engines/fused/phases/optimizer.cuh"
#include "engines/fused/phases/vectors.cuh"

namespace lab::lenet::fused {

// A tile is 24x24 parameters, covered by a team of 36 threads with 4x4 each. A block has 7 or 14
// teams, which take the images in turn.
constexpr int kTile = 24;
constexpr int kTeamSize = (kTile / 4) * (kTile / 4);

// The batch passes through shared memory a chunk at a time. While one chunk is being multiplied,
// the next is on its way from the L2 cache into registers.
constexpr int kChunk = 294;  // 14 x 21 or 7 x 42 rows, as FetchedChunk loads them

using Chunk = float[kChunk][2 * kTile];  // for each image, the tile's 24 gradients and 24 inputs

template <int Threads>
union alignas(16) UpdateMemory {
    static constexpr int kTeams = Threads / kTeamSize;

    Chunk chunk;
    float parts[kTeams][kTile * kTile];
    Outcome outcomes[Threads / kWarpSize];

    __device__ float total(int cell) const {
        float sum = 0;
#pragma unroll
        for (const auto& part : parts) sum += part[cell];
        return sum;
    }
};

// A dense layer as one matrix: the biases are one more column, whose input is always 1.
struct DenseMatrix {
    int inputs, outputs;
    int offset;  // in the flat array of parameters
    const float* recordedInputs;
    const float* recordedGrads;

    __device__ int tilesAcross() const { return divideUp(inputs + 1, kTile); }

    __device__ int parameterAt(int row, int col) const {
        if (row >= outputs || col > inputs) return PendingUpdate::kNone;
        return offset + (col < inputs ? row * inputs + col : outputs * inputs + row);
    }
};

constexpr int tileCount(int inputs, int outputs) {
    return divideUp(inputs + 1, kTile) * divideUp(outputs, kTile);
}

// One thread's part of a chunk. Twelve threads load an image's row.
template <int Threads>
struct FetchedChunk {
    static constexpr int kThreadsPerRow = 2 * kTile / 4;
    static constexpr int kRowsAtOnce = Threads / kThreadsPerRow;
    static constexpr int kLoads = kChunk / kRowsAtOnce;
    static constexpr std::size_t kStride = sizeof(Record) / sizeof(float);

    int row = threadInBlock() / kThreadsPerRow;
    int col = threadInBlock() % kThreadsPerRow * 4;
    const float* source = nullptr;  // null past the matrix's edge, where the values stay 1
    float4 quads[kLoads];

    __device__ FetchedChunk(const DenseMatrix& matrix, int top, int left) {
        const bool isGrad = col < kTile;
        const int index = isGrad ? top + col : left + col - kTile;
        if (index < (isGrad ? matrix.outputs : matrix.inputs))
            source = (isGrad ? matrix.recordedGrads : matrix.recordedInputs) + index;
#pragma unroll
        for (float4& quad : quads) quad = make_float4(1, 1, 1, 1);
    }

    __device__ __forceinline__ void fetch(int first, int batch) {
        if (!source || row >= kRowsAtOnce) return;
        const float* start = source + (first + row) * kStride;
#pragma unroll
        for (int i = 0; i < kLoads; ++i)
            if (first + row + i * kRowsAtOnce < batch)
                quads[i] = *reinterpret_cast<const float4*>(start + i * kRowsAtOnce * kStride);
    }

    __device__ __forceinline__ void store(int count, Chunk& chunk) const {
        if (row >= kRowsAtOnce) return;
#pragma unroll
        for (int i = 0; i < kLoads; ++i)
            if (row + i * kRowsAtOnce < count)
                *reinterpret_cast<float4*>(&chunk[row + i * kRowsAtOnce][col]) = quads[i];
    }
};

// Leaves each team's part of the tile's gradient in memory.parts. The threads left over compute
// along, and store nothing.
template <int Threads>
__device__ __forceinline__ void sumOuterProducts(const DenseMatrix& matrix, int top, int left,
                                                 int batch, GridBarrier& barrier,
                                                 UpdateMemory<Threads>& memory) {
    constexpr int kTeams = UpdateMemory<Threads>::kTeams;
    const int team = threadInBlock() / kTeamSize;

    // Four neighbouring threads form a square, 3x3 of which cover the tile. Both of a thread's
    // loads are then a broadcast, to one neighbour or the other.
    const int square = threadInBlock() % kTeamSize / 4;
    const int row = 8 * (square / 3) + 4 * (threadInImage() / 2 % 2);
    const int col = 8 * (square % 3) + 4 * (threadInImage() % 2);

    FetchedChunk<Threads> fetched(matrix, top, left);
    barrier.wait();  // the records are written
    fetched.fetch(0, batch);
    float sums[4][4] = {};
    for (int first = 0; first < batch; first += kChunk) {
        const int count = min(kChunk, batch - first);
        fetched.store(count, memory.chunk);
        __syncthreads();  // the chunk is whole
        fetched.fetch(first + kChunk, batch);
#pragma unroll 3
        for (int image = team; image < count; image += kTeams) {
            float grads[4];
            float inputs[4];
            loadQuads(grads, &memory.chunk[image][row]);
            loadQuads(inputs, &memory.chunk[image][kTile + col]);
#pragma unroll
            for (int i = 0; i < 4; ++i) addScaled(sums[i], inputs, grads[i]);
        }
        __syncthreads();  // the chunk may be overwritten
    }
    if (team >= kTeams) return;
#pragma unroll
    for (int i = 0; i < 4; ++i) storeQuad(&memory.parts[team][(row + i) * kTile + col], sums[i]);
}

template <int Threads>
__device__ __forceinline__ void updateDenseTile(const TrainingJob& job, int step,
                                                const DenseMatrix& matrix, int tile,
                                                GridBarrier& barrier,
                                                UpdateMemory<Threads>& memory) {
    const int top = tile / matrix.tilesAcross() * kTile;
    const int left = tile % matrix.tilesAcross() * kTile;

    constexpr int kCellsPerThread = divideUp(kTile * kTile, Threads);
    constexpr int kBusyThreads = kTile * kTile / kCellsPerThread;
    const int thread = threadInBlock();
    PendingUpdate updates[kCellsPerThread];
#pragma unroll
    for (int i = 0; i < kCellsPerThread; ++i) {
        const int cell = i * kBusyThreads + thread;
        if (thread < kBusyThreads)
            updates[i] = {job, step, matrix.parameterAt(top + cell / kTile, left + cell % kTile)};
    }

    sumOuterProducts(matrix, top, left, batchAt(job, step), barrier, memory);
    __syncthreads();  // every team's part is written

    if (thread >= kBusyThreads) return;
    float gradients[kCellsPerThread];
#pragma unroll
    for (int i = 0; i < kCellsPerThread; ++i)
        gradients[i] = memory.total(i * kBusyThreads + thread);
#pragma unroll
    for (int i = 0; i < kCellsPerThread; ++i) updates[i].apply(job, gradients[i]);
}

}  // namespace lab::lenet::fused
