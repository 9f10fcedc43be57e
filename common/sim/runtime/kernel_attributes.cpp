// What a program can ask and set about a kernel, and how many of its blocks fit on the card.
#include <cuda_runtime.h>

#include <algorithm>

#include "runtime/block.hpp"
#include "runtime/context.hpp"
#include "runtime/errors.hpp"

namespace sim {

// Static shared memory that is too large by itself has a finding of its own.
std::size_t KernelAttributes::dynamicSharedLimit() const {
    const std::size_t room =
        askedForDynamic ? kCard.sharedMemPerBlockOptin : kCard.sharedMemPerBlock;
    return std::min(askedForDynamic.value_or(room), room - std::min(room, staticSharedBytes));
}

// Registers are not counted: only nvcc knows how many a kernel takes.
int KernelAttributes::blocksPerMultiprocessor(int threads, std::size_t dynamicSharedBytes) const {
    const std::size_t bytes =
        staticSharedBytes + dynamicSharedBytes + kCard.reservedSharedMemPerBlock;
    const unsigned warps = (std::max(threads, 1) + kWarpSize - 1) / kWarpSize;
    return std::min({static_cast<int>(kCard.sharedMemPerMultiprocessor / bytes),
                     static_cast<int>(kCard.maxThreadsPerMultiProcessor / (warps * kWarpSize)),
                     kCard.maxBlocksPerMultiProcessor});
}

std::size_t Launch::residentBlocks() const {
    const auto threads = static_cast<int>(record.block.x * record.block.y * record.block.z);
    const int each = std::max(attributes.blocksPerMultiprocessor(threads, dynamicSharedBytes), 1);
    return static_cast<std::size_t>(each) * kCard.multiProcessorCount;
}

}  // namespace sim

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
    const sim::ApiCall call;
    sim::KernelAttributes* known = sim::attributesOf(kernel);
    if (known == nullptr) return sim::fail(cudaErrorInvalidDeviceFunction);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return sim::deviceFault();
    const auto bytes = static_cast<std::size_t>(value);
    if (bytes > sim::kCard.sharedMemPerBlockOptin) return sim::fail(cudaErrorInvalidValue);
    known->askedForDynamic = bytes;
    return sim::deviceFault();
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    const sim::ApiCall call;
    const sim::KernelAttributes* known = sim::attributesOf(kernel);
    if (known == nullptr) return sim::fail(cudaErrorInvalidDeviceFunction);
    *attributes = {};
    attributes->maxThreadsPerBlock =
        known->maxThreads > 0 ? known->maxThreads : sim::kCard.maxThreadsPerBlock;
    attributes->sharedSizeBytes = known->staticSharedBytes;
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(known->dynamicSharedLimit());
    attributes->numRegs = sim::kCard.regsPerMultiprocessor / sim::kCard.maxThreadsPerMultiProcessor;
    attributes->ptxVersion = attributes->binaryVersion = 10 * sim::kCard.major + sim::kCard.minor;
    return sim::deviceFault();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t sharedBytes) {
    const sim::ApiCall call;
    const sim::KernelAttributes* known = sim::attributesOf(kernel);
    if (known == nullptr) return sim::fail(cudaErrorInvalidDeviceFunction);
    *blocks = known->blocksPerMultiprocessor(threads, sharedBytes);
    return sim::deviceFault();
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, const void* kernel,
                                               size_t sharedBytes, int threadLimit) {
    const sim::ApiCall call;
    const sim::KernelAttributes* known = sim::attributesOf(kernel);
    if (known == nullptr) return sim::fail(cudaErrorInvalidDeviceFunction);
    int largest = sim::kCard.maxThreadsPerBlock;
    for (const int limit : {threadLimit, known->maxThreads}) {
        if (limit > 0) largest = std::min(largest, limit);
    }
    // The largest block among those that keep the most threads on a multiprocessor.
    const auto resident = [&](int size) {
        return known->blocksPerMultiprocessor(size, sharedBytes);
    };
    *threads = largest;
    for (int size = largest / warpSize * warpSize; size > 0; size -= warpSize) {
        if (size * resident(size) > *threads * resident(*threads)) *threads = size;
    }
    *blocks = resident(*threads) * sim::kCard.multiProcessorCount;
    return sim::deviceFault();
}
