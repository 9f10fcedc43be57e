// The latency and the rate of each kind of memory.
#include "bench.cuh"

namespace {

constexpr int kLoads = 8;  // in one turn of a loop
constexpr unsigned kLineFloats = 32;

// ---- Latency: each load gives the address of the next

__global__ void linkRing(void** cells, size_t links, size_t apart) {
    const size_t link = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (link < links) cells[link * apart] = &cells[(link + 1) % links * apart];
}

// It goes on from where the last launch stopped, which `place` holds.
__global__ void followRing(void** place, int rounds) {
    void* next = *place;
    for (int round = 0; round < rounds; ++round) {
        __builtin_assume(__isGlobal(next));
        next = *static_cast<void**>(next);
    }
    *place = next;
}

__global__ void followShared(float* zeros, int rounds) {
    __shared__ unsigned ring[kWarp];
    ring[threadIdx.x] = __float_as_uint(*zeros);
    __syncthreads();
    unsigned next = 0;
    for (int round = 0; round < rounds; ++round) next = ring[next];
    if (next != 0) *zeros = 1;
}

double latencyWithin(const Gpu& gpu, size_t bytes, int rounds) {
    constexpr size_t kApart = 128 / sizeof(void*);
    void** cells = reinterpret_cast<void**>(gpu.memory);
    const size_t links = bytes / kApart / sizeof(void*);
    linkRing<<<links / kBlock + 1, kBlock>>>(cells, links, kApart);
    check(cudaMemcpy(cells + 1, cells, sizeof(void*), cudaMemcpyDeviceToDevice));
    return gpu.cyclesEach(rounds, [&](int n) { followRing<<<1, 1>>>(cells + 1, n); });
}

// ---- Rates inside a multiprocessor. `zero` keeps the compiler from loading only once.

__constant__ float constants[kLoads * kWarp];

enum class From { global, shared, constant };

template <From kFrom>
__global__ void loadAgain(float* memory, int zero, int rounds) {
    __shared__ float tile[kBlock];
    tile[threadIdx.x] = 0;
    __syncthreads();
    const float* array = kFrom == From::global ? memory : kFrom == From::shared ? tile : constants;
    int index = static_cast<int>(threadIdx.x % kWarp) * (kFrom == From::constant ? zero : 1);
    float sum = 0;
    for (int round = 0; round < rounds; ++round, index += zero) {
#pragma unroll
        for (int load = 0; load < kLoads; ++load) sum += array[index + load * kWarp];
    }
    if (sum < 0) *memory = sum;
}

// ---- Rates of L2, and of the way to it

// Neighbouring threads are `stride` floats apart, and no warp comes back to a line soon.
template <bool kWrites>
__global__ void sweep(float* memory, unsigned floats, unsigned stride, int rounds) {
    const unsigned step = (gridDim.x * blockDim.x + 37 * kWarp) * stride;
    unsigned index = (blockIdx.x * blockDim.x + threadIdx.x) * stride;
    float sum = 0;
#pragma unroll kLoads
    for (int round = 0; round < rounds; ++round, index += step) {
        if constexpr (kWrites) {
            memory[index & (floats - 1)] = 0;
        } else {
            sum += __ldcg(&memory[index & (floats - 1)]);
        }
    }
    if (sum < 0) *memory = sum;
}

void measureL2(const Gpu& gpu) {
    unsigned floats = 1;  // a power of two, in at most a quarter of L2
    while (8 * floats * sizeof(float) <= static_cast<size_t>(gpu.properties.l2CacheSize))
        floats *= 2;
    const auto wholeCard = [&](auto kernel, unsigned stride) {
        return gpu.nanosecondsEachWarp(
            256, [&](int n) { kernel<<<gpu.fullGrid(), kBlock>>>(gpu.memory, floats, stride, n); });
    };
    report("l2_read_sector.ns", wholeCard(sweep<false>, 1) / 4);
    report("l2_read_line.ns", wholeCard(sweep<false>, kLineFloats) / kWarp);
    report("l2_write_sector.ns", wholeCard(sweep<true>, 1) / 4);
    report("l2_write_line.ns", wholeCard(sweep<true>, kLineFloats) / kWarp);

    const auto oneBlock = [&](auto kernel, unsigned stride) {
        const auto work = [&](int n) { kernel<<<1, kBlock>>>(gpu.memory, floats, stride, n); };
        return gpu.cyclesEach(1024, work) * kWarp / kBlock;
    };
    report("miss_line.cycles", oneBlock(sweep<false>, kLineFloats) / kWarp);
    report("store_sector.cycles", oneBlock(sweep<true>, 1) / 4);
    report("store_line.cycles", oneBlock(sweep<true>, kLineFloats) / kWarp);
}

__global__ void copyVectors(const float4* from, float4* to) {
    const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    to[index] = from[index];
}

void measureDram(const Gpu& gpu) {
    constexpr size_t kBytesOfBlock = kBlock * sizeof(float4);
    auto* from = reinterpret_cast<float4*>(gpu.memory);
    float4* to = from + kMemoryBytes / 2 / sizeof(float4);
    const auto copy = [&](int n) { copyVectors<<<n, kBlock>>>(from, to); };
    const double each = microsecondsEach(kMemoryBytes / 4 / kBytesOfBlock, copy);
    report("dram.gbps", 2 * kBytesOfBlock / each / 1000);
}

}  // namespace

void measureMemory(const Gpu& gpu) {
    const auto cycles = [&](auto kernel) {
        const auto work = [&](int n) { kernel<<<gpu.fullGrid(), kBlock>>>(gpu.memory, 0, n); };
        return gpu.cyclesEachWarp(200, work) / kLoads;
    };
    report("l1.cycles", cycles(loadAgain<From::global>));
    report("shared.cycles", cycles(loadAgain<From::shared>));
    report("constant.cycles", cycles(loadAgain<From::constant>));
    report("shared.latency",
           gpu.cyclesEach(4096, [&](int n) { followShared<<<1, kWarp>>>(gpu.memory, n); }));
    measureL2(gpu);
    measureDram(gpu);
    report("l1.latency", latencyWithin(gpu, 4096, 4096));
    report("l2.latency", latencyWithin(gpu, kMebibyte, 16384));
    report("dram.latency", latencyWithin(gpu, kMemoryBytes, 4096));
}
