// How fast atomics go, on one address and on many.
#include "bench.cuh"

namespace {

// One lane of each warp adds, so that the compiler has nothing to combine.
template <typename T>
__global__ void addToOneCell(T* cell, int zero, int rounds) {
    if (threadIdx.x % kWarp != 0) return;
    for (int round = 0; round < rounds; ++round) atomicAdd(cell + round * zero, T(threadIdx.x));
}

__global__ void addToManySectors(float* cells, unsigned sectors, int rounds) {
    unsigned random = blockIdx.x * blockDim.x + threadIdx.x;
    for (int round = 0; round < rounds; ++round) {
        random = (random ^ random >> 15U) * 0x9E3779B1U + 1;
        atomicAdd(&cells[(random >> 8U) % sectors * 8], 0.0F);
    }
}

// With a stride of 0, all threads of the block add to one cell.
__global__ void addInShared(float* result, unsigned stride, int rounds) {
    __shared__ float cells[kBlock];
    cells[threadIdx.x] = 0;
    __syncthreads();
    for (int round = 0; round < rounds; ++round) atomicAdd(&cells[threadIdx.x * stride], 1.0F);
    __syncthreads();
    if (cells[threadIdx.x] < 0) *result = 1;
}

}  // namespace

void measureAtomics(const Gpu& gpu) {
    const int grid = gpu.fullGrid();
    float* memory = gpu.memory;
    const auto oneCell = [&](auto* cell) {
        return gpu.nanosecondsEachWarp(16,
                                       [&](int n) { addToOneCell<<<grid, kBlock>>>(cell, 0, n); });
    };
    report("atomic.ns", oneCell(reinterpret_cast<unsigned*>(memory)));
    report("float_atomic.ns", oneCell(memory));
    const auto spread = [&](int n) { addToManySectors<<<grid, kBlock>>>(memory, 1 << 15, n); };
    report("spread_atomic.ns", gpu.nanosecondsEachWarp(16, spread) / kWarp);

    const auto inShared = [&](unsigned stride) {
        return gpu.cyclesEachWarp(32,
                                  [&](int n) { addInShared<<<grid, kBlock>>>(memory, stride, n); });
    };
    report("shared_float_atomic.cycles", inShared(1));
    report("busy_shared_float_atomic.cycles", inShared(0) / kWarp);
    report("shared_float_atomic.latency",
           gpu.cyclesEach(64, [&](int n) { addInShared<<<1, kWarp>>>(memory, 0, n); }) / kWarp);
}
