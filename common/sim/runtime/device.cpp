// The calls that choose, describe and reset the one simulated card.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <optional>

#include "runtime/allocation.hpp"
#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/timeline.hpp"
#include "runtime/tuning.hpp"

namespace {

using sim::answer;
using sim::kCard;

std::optional<int> valueOf(cudaDeviceAttr attribute, const cudaDeviceProp& card) {
#define CUDA_SIM_ATTRIBUTE(name, number, value) \
    if (attribute == name) return static_cast<int>(value);
#include <sim/attribute_table.hpp>
#undef CUDA_SIM_ATTRIBUTE
    return std::nullopt;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }

cudaError_t cudaSetDevice(int device) {
    return device == 0 ? cudaSuccess : sim::fail(cudaErrorInvalidDevice);
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
    return answer(device, 0);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    if (device != 0) return sim::fail(cudaErrorInvalidDevice);
    if (properties == nullptr) return sim::fail(cudaErrorInvalidValue);
    *properties = kCard;
    std::size_t freeBytes = 0;
    return cudaMemGetInfo(&freeBytes, &properties->totalGlobalMem);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    const sim::ApiCall call;
    if (device != 0) return sim::fail(cudaErrorInvalidDevice);
    const auto known = valueOf(attribute, kCard);
    return known ? answer(value, *known) : sim::fail(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int capacity, int device) {
    if (device != 0) return sim::fail(cudaErrorInvalidDevice);
    if (text == nullptr || capacity <= 0) return sim::fail(cudaErrorInvalidValue);
    std::snprintf(text, capacity, "%04X:%02X:%02X.0", kCard.pciDomainID, kCard.pciBusID,
                  kCard.pciDeviceID);
    return cudaSuccess;
}

// A lower number is a greater priority.
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = -5;
    return cudaSuccess;
}

// A device is not its own peer.
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    return device == 0 && peer == 0 ? answer(can, 0) : sim::fail(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceReset() {
    const sim::ApiCall call;
    sim::the<sim::Timeline>().waitForAll();
    sim::freeAllDeviceBuffers();
    sim::resetTuning();
    sim::clearErrors();
    return cudaSuccess;
}
