// What it costs to start a launch, a block, a warp and a copy, and how fast the bus is.
#include <vector>

#include "bench.cuh"

namespace {

__global__ void doNothing() {}

void measureBlocks(const Gpu& gpu) {
    // With all the shared memory, a block can start only when the one before it has ended.
    const int allShared = static_cast<int>(gpu.properties.sharedMemPerBlockOptin);
    check(cudaFuncSetAttribute(doNothing, cudaFuncAttributeMaxDynamicSharedMemorySize, allShared));
    const auto cycles = [&](int threads, int sharedBytes) {
        return gpu.cyclesEach(
            1000, [&](int n) { doNothing<<<n * gpu.multiprocessors(), threads, sharedBytes>>>(); });
    };
    const double oneWarp = cycles(kWarp, allShared);
    report("block_start.cycles", cycles(kWarp, 0));
    report("block_start.latency", oneWarp);
    report("warp_start.cycles", std::max((cycles(32 * kWarp, allShared) - oneWarp) / 31, 1.0));
}

void measureCopies(const Gpu& gpu) {
    constexpr int kMebibytes = 16;
    std::vector<char> pageable(2 * kMebibytes * kMebibyte, 1);
    void* pinned = nullptr;
    check(cudaMallocHost(&pinned, pageable.size()));
    const auto gbps = [](void* to, const void* from) {
        const auto copy = [&](int n) { cudaMemcpy(to, from, n * kMebibyte, cudaMemcpyDefault); };
        return kMebibyte / microsecondsEach(kMebibytes, copy) / 1000;
    };
    report("copy.us", microseconds([&] { cudaMemcpy(gpu.memory, pinned, 4, cudaMemcpyDefault); }));
    report("pinned.gbps", gbps(gpu.memory, pinned));
    report("pageable_to_device.gbps", gbps(gpu.memory, pageable.data()));
    report("pageable_to_host.gbps", gbps(pageable.data(), gpu.memory));
    check(cudaFreeHost(pinned));
}

}  // namespace

void measureLaunches(const Gpu& gpu) {
    const auto launch = [](int n) {
        for (int i = 0; i < n; ++i) doNothing<<<1, 1>>>();
    };
    const double queued = microsecondsEach(200, launch);
    report("launch.us", microseconds([&] { launch(1); }));
    report("queued_launch.us", queued);
    measureBlocks(gpu);
    measureCopies(gpu);
}
