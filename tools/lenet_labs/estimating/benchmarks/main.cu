// Prints the card's name on one line, and then its constants. docs/estimates.md explains each.
#include "bench.cuh"

namespace {

__global__ void spin(long long cycles) {
    const long long start = clock64();
    while (clock64() - start < cycles) continue;
}

void reportSize(const char* constant, size_t size) { std::printf("%s %zu\n", constant, size); }

}  // namespace

int main() {
    constexpr size_t kL1BesideShared = 28 << 10;  // as on every card since Volta, within 4 KB
    Gpu gpu{};
    check(cudaGetDeviceProperties(&gpu.properties, 0));
    check(cudaMalloc(&gpu.memory, kMemoryBytes));
    gpu.cyclesPerMicrosecond = 1 / microsecondsEach(10'000'000, [](int n) { spin<<<1, 1>>>(n); });

    const cudaDeviceProp& card = gpu.properties;
    std::puts(card.name);
    reportSize("multiprocessors", card.multiProcessorCount);
    report("clock.mhz", gpu.cyclesPerMicrosecond);
    reportSize("multiprocessor.warps", gpu.warpsEach());
    reportSize("multiprocessor.blocks", card.maxBlocksPerMultiProcessor);
    reportSize("multiprocessor.registers", card.regsPerMultiprocessor);
    reportSize("shared.bytes", card.sharedMemPerMultiprocessor);
    reportSize("l1.bytes", card.sharedMemPerMultiprocessor + kL1BesideShared);
    reportSize("l2.bytes", card.l2CacheSize);
    reportSize("copy_engines", std::max(card.asyncEngineCount, 1));

    for (const auto measure : {measureLaunches, measureArithmetic, measureMemory, measureAtomics}) {
        check(cudaMemset(gpu.memory, 0, kMemoryBytes));
        measure(gpu);
    }
    check(cudaFree(gpu.memory));
}
