#include "runtime/allocation.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <map>
#include <sim/rewritten.hpp>

#include "runtime/arena.hpp"
#include "runtime/errors.hpp"
#include "runtime/timeline.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

constexpr std::size_t kPitchAlignment = 512;
constexpr std::uint32_t kNotANumber = 0xFFFFFFFF;

struct Announcement {
    const char* name = "";
    Element element;
};

struct Registered : std::map<const std::byte*, std::size_t> {};

thread_local Announcement announced;
std::size_t deviceBytesInUse = 0;

bool isOnDevice(Space space) { return space == Space::device || space == Space::managed; }

const char* freeingFunction(Space space) {
    if (space == Space::host) return "free";
    return space == Space::pinned ? "cudaFreeHost" : "cudaFree";
}

void reportShortOfMemory(std::size_t bytes) {
    report({.kind = Kind::crash,
            .severity = Severity::warning,
            .reason = Reason::outOfMemory,
            .message =
                fmt::format("cannot allocate {}: the device has {}, of which {} are in use",
                            counted(bytes, "byte"), counted(the<Settings>().deviceBytes, "byte"),
                            grouped(deviceBytesInUse)),
            .finerAdvice = advice::kDeviceIsFull});
}

cudaError_t allocate(void** pointer, std::size_t bytes, Space space, const void* site) {
    const ApiCall call;
    const Buffer* target = arena.find(pointer);
    const bool onDevice = target != nullptr && !target->hostCanUse();
    const bool isGarbage = reinterpret_cast<std::uintptr_t>(pointer) % alignof(void*) != 0;
    if (pointer == nullptr || isGarbage || onDevice) {
        Finding finding{.kind = onDevice ? Kind::devicePointerOnHost : Kind::crash,
                        .reason = Reason::missingAmpersand,
                        .message = "the allocation has nowhere to put its result"};
        // simcc announces only what follows an `&`.
        if (const std::string name = std::exchange(announced, {}).name; onDevice && !name.empty()) {
            finding.message = fmt::format("the host sets `{}`, which lies in device memory", name);
            finding.explain(Reason::deviceMemory, advice::kPointerOnDevice);
        }
        report(std::move(finding));
        return fail(cudaErrorInvalidValue);
    }
    *pointer = nullptr;
    if (bytes == 0) {
        announced = {};
        return deviceFault();
    }
    const Buffer* buffer = createBuffer(bytes, space, site);
    if (buffer == nullptr) {
        reportShortOfMemory(bytes);
        return fail(cudaErrorMemoryAllocation);
    }
    *pointer = buffer->data;
    return deviceFault();
}

cudaError_t allocateRows(void** pointer, std::size_t* pitch, std::size_t rowBytes, std::size_t rows,
                         const void* site) {
    const ApiCall call;
    *pitch = (rowBytes + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
    const cudaError_t status = allocate(pointer, *pitch * rows, Space::device, site);
    if (Buffer* buffer = status == cudaSuccess ? arena.find(*pointer) : nullptr) {
        buffer->pitch = *pitch;
        buffer->rowBytes = rowBytes;
    }
    return status;
}

cudaError_t release(void* pointer, Space space, const void* site, bool waits = true) {
    const ApiCall call;
    if (pointer == nullptr) return deviceFault();
    if (waits) the<Timeline>().waitForAll();
    if (!mayFree(pointer, space, freeingFunction(space))) return fail(cudaErrorInvalidValue);
    freeBuffer(*arena.find(pointer), site);
    return deviceFault();
}

}  // namespace

Buffer* createBuffer(std::size_t bytes, Space space, const void* site) {
    const auto [name, element] = std::exchange(announced, {});
    const std::size_t limit = the<Settings>().deviceBytes;
    if (isOnDevice(space) && limit != 0 && bytes > limit - deviceBytesInUse) return nullptr;
    Buffer* buffer = arena.allocate(bytes, space);
    if (buffer == nullptr) return nullptr;

    if (isOnDevice(space)) deviceBytesInUse += bytes;
    buffer->name = name;
    buffer->element = element;
    buffer->allocatedAt = site;
    const std::uint32_t unwritten = buffer->deviceCanUse() ? kUnwrittenOnDevice : kUnwrittenOnHost;
    fillWords(buffer->data, bytes, checking ? unwritten : kNotANumber);
    return buffer;
}

Buffer& createVariable(std::size_t bytes, Space space, const char* name, Element element) {
    Buffer* buffer = arena.allocate(bytes, space);
    if (buffer == nullptr) refuse("cannot reserve address space for a device variable");
    buffer->isVariable = true;
    buffer->name = name;
    buffer->element = element;
    return *buffer;
}

bool isRegistered(const void* address) {
    const auto* byte = static_cast<const std::byte*>(address);
    const auto next = the<Registered>().upper_bound(byte);
    return next != the<Registered>().begin() &&
           byte < std::prev(next)->first + std::prev(next)->second;
}

void freeBuffer(Buffer& buffer, const void* site) {
    if (isOnDevice(buffer.space)) deviceBytesInUse -= buffer.bytes;
    buffer.freedAt = site;
    arena.release(buffer);
}

void freeAllDeviceBuffers() {
    for (Buffer* buffer : arena.liveBuffers()) {
        if (buffer->deviceCanUse() && !buffer->isVariable) freeBuffer(*buffer, nullptr);
    }
}

bool mayFree(const void* pointer, Space space, const char* function) {
    const Buffer* buffer = arena.find(pointer);
    const bool rightFunction =
        buffer != nullptr && freeingFunction(buffer->space) == freeingFunction(space);
    if (rightFunction && !buffer->freed && buffer->data == pointer && !buffer->isVariable) {
        return true;
    }

    Finding finding{.kind = Kind::useAfterFree};
    const std::string what = buffer != nullptr ? describe(*buffer) : "a pointer";
    if (buffer != nullptr && buffer->freed) {
        finding.reason = Reason::doubleFree;
        finding.message = fmt::format("{} of {}, which was {}", function, what, whenFreed(*buffer));
    } else if (buffer != nullptr && !rightFunction && space == Space::host) {
        finding.kind = Kind::devicePointerOnHost;
        finding.reason = Reason::wrongFree;
        finding.message = fmt::format("{} of {}, which CUDA allocated", function, what);
        finding.finerAdvice = fmt::format(advice::kReleaseWith, freeingFunction(buffer->space));
    } else {
        finding.reason = Reason::wrongFree;
        finding.message = fmt::format("{} of {} that it cannot free", function, what);
        // A CUDA call only returns an error here. The C library would abort.
        if (space != Space::host) finding.severity = Severity::warning;
    }
    report(std::move(finding), buffer);
    return false;
}

}  // namespace sim

using sim::Space;

void cuda_sim::nameNextBuffer(const char* name, Element element) {
    sim::announced = {name, element};
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return sim::allocate(pointer, bytes, Space::device, __builtin_return_address(0));
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
    return sim::allocate(pointer, bytes, Space::managed, __builtin_return_address(0));
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return sim::allocate(pointer, bytes, Space::pinned, __builtin_return_address(0));
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t rowBytes, size_t rows) {
    return sim::allocateRows(pointer, pitch, rowBytes, rows, __builtin_return_address(0));
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    *pointer = {nullptr, 0, extent.width, extent.height};
    return sim::allocateRows(&pointer->ptr, &pointer->pitch, extent.width,
                             extent.height * extent.depth, __builtin_return_address(0));
}

cudaError_t cudaFree(void* pointer) {
    return sim::release(pointer, Space::device, __builtin_return_address(0));
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) {
    return sim::release(pointer, Space::device, __builtin_return_address(0), /*waits=*/false);
}

cudaError_t cudaFreeHost(void* pointer) {
    return sim::release(pointer, Space::pinned, __builtin_return_address(0));
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
    const sim::ApiCall call;
    if (sim::isRegistered(pointer)) return sim::fail(cudaErrorHostMemoryAlreadyRegistered);
    sim::the<sim::Registered>()[static_cast<const std::byte*>(pointer)] = bytes;
    return sim::deviceFault();
}

cudaError_t cudaHostUnregister(void* pointer) {
    const sim::ApiCall call;
    const bool was = sim::the<sim::Registered>().erase(static_cast<const std::byte*>(pointer)) == 1;
    return was ? sim::deviceFault() : sim::fail(cudaErrorHostMemoryNotRegistered);
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned /*flags*/) {
    const sim::ApiCall call;
    const sim::Buffer* buffer = sim::arena.find(host);
    const bool isPinned = buffer != nullptr && buffer->space == Space::pinned;
    if (!isPinned && !sim::isRegistered(host)) return sim::fail(cudaErrorInvalidValue);
    *device = host;
    return sim::deviceFault();
}

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
    const sim::ApiCall call;
    const std::size_t limit = sim::the<sim::Settings>().deviceBytes;
    *totalBytes = limit != 0 ? limit : SIZE_MAX;
    *freeBytes = *totalBytes - sim::deviceBytesInUse;
    return sim::deviceFault();
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    const sim::ApiCall call;
    const sim::Buffer* buffer = sim::arena.find(pointer);
    auto* address = const_cast<void*>(pointer);
    if (buffer == nullptr || buffer->freed || buffer->space == Space::host) {
        *attributes = {cudaMemoryTypeUnregistered, -2, nullptr, address};
    } else if (buffer->hostCanUse()) {
        const bool pinned = buffer->space == Space::pinned;
        *attributes = {pinned ? cudaMemoryTypeHost : cudaMemoryTypeManaged, 0, address, address};
    } else {
        *attributes = {cudaMemoryTypeDevice, 0, address, nullptr};
    }
    return sim::deviceFault();
}
