// The calls that tune a card for speed. They fail where a GPU's fail, and have no other effect.
#include "runtime/tuning.hpp"

#include <cuda_runtime_api.h>

#include <bit>
#include <map>

#include "runtime/arena.hpp"
#include "runtime/context.hpp"
#include "runtime/errors.hpp"

namespace sim {
namespace {

// It starts as an H100's does.
struct Tuning {
    unsigned flags = cudaDeviceMapHost;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    std::map<cudaLimit, std::size_t> limits = {
        {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, 8650752},
        {cudaLimitMallocHeapSize, 8388608},   {cudaLimitDevRuntimePendingLaunchCount, 2048},
        {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 9830400},
    };
};

bool isManagedRange(const void* pointer, std::size_t bytes) {
    const Buffer* buffer = arena.find(pointer);
    return buffer != nullptr && buffer->space == Space::managed && !buffer->freed && bytes > 0 &&
           buffer->holds(pointer, bytes);
}

bool isAnotherDevice(cudaMemLocation location) {
    return location.type == cudaMemLocationTypeDevice && location.id != 0;
}

cudaMemLocation locationOf(int device) {
    if (device == cudaCpuDeviceId) return {cudaMemLocationTypeHost, 0};
    return {cudaMemLocationTypeDevice, device};
}

}  // namespace

void resetTuning() { the<Tuning>() = {}; }

}  // namespace sim

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    const sim::ApiCall call;
    if (flags > cudaDeviceMask || std::popcount(flags & cudaDeviceScheduleMask) > 1) {
        return sim::fail(cudaErrorInvalidValue);
    }
    sim::the<sim::Tuning>().flags = flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    const sim::ApiCall call;
    return sim::answer(flags, sim::the<sim::Tuning>().flags);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    const sim::ApiCall call;
    auto& limits = sim::the<sim::Tuning>().limits;
    if (!limits.contains(limit)) return sim::fail(cudaErrorUnsupportedLimit);
    limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    const sim::ApiCall call;
    const auto& limits = sim::the<sim::Tuning>().limits;
    if (!limits.contains(limit)) return sim::fail(cudaErrorUnsupportedLimit);
    return sim::answer(value, limits.at(limit));
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    const sim::ApiCall call;
    sim::the<sim::Tuning>().cache = preference;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
    const sim::ApiCall call;
    return sim::answer(preference, sim::the<sim::Tuning>().cache);
}

// An H100's banks have one size, whatever a program asks for.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) { return cudaSuccess; }

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return sim::answer(banks, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t /*stream*/) {
    const sim::ApiCall call;
    if (sim::isAnotherDevice(location)) return sim::fail(cudaErrorInvalidDevice);
    const bool valid = sim::isManagedRange(pointer, bytes) && flags == 0 &&
                       location.type != cudaMemLocationTypeInvalid;
    return valid ? sim::deviceFault() : sim::fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
    const sim::ApiCall call;
    const bool needsDevice =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    const bool valid = sim::isManagedRange(pointer, bytes) &&
                       location.type != cudaMemLocationTypeInvalid &&
                       !(needsDevice && sim::isAnotherDevice(location));
    return valid ? sim::deviceFault() : sim::fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                 cudaStream_t stream) {
    return cudaMemPrefetchAsync(pointer, bytes, sim::locationOf(device), 0, stream);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
    return cudaMemAdvise(pointer, bytes, advice, sim::locationOf(device));
}
