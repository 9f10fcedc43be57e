#include "runtime/copies.hpp"

#include <cuda_runtime.h>
#include <fmt/format.h>

#include <algorithm>
#include <sim/rewritten.hpp>
#include <unordered_map>

#include "runtime/arena.hpp"
#include "runtime/errors.hpp"
#include "runtime/observer.hpp"
#include "runtime/timeline.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

// ---- Host memory outside the arena

struct HostBlock {
    std::size_t bytes = 0;
    const void* site = nullptr;  // for what `new` gave
    const char* name = "";       // for a variable
};

struct HeapBlocks : std::unordered_map<const volatile void*, HostBlock> {};
struct NotedVariables : HeapBlocks {};  // the arguments of the copy that is about to be called

std::optional<Buffer> knownHostMemory(const void* pointer) {
    const auto holdsPointer = [&](const auto& entry) {
        return reinterpret_cast<std::uintptr_t>(pointer) -
                   reinterpret_cast<std::uintptr_t>(entry.first) <
               entry.second.bytes;
    };
    auto found = std::ranges::find_if(the<NotedVariables>(), holdsPointer);
    if (found == the<NotedVariables>().end()) {
        found = the<HeapBlocks>().find(pointer);
        if (found == the<HeapBlocks>().end()) return std::nullopt;
    }
    return Buffer{.data = static_cast<std::byte*>(const_cast<void*>(found->first)),
                  .bytes = found->second.bytes,
                  .space = Space::host,
                  .name = found->second.name,
                  .allocatedAt = found->second.site};
}

// ---- One side of a copy

enum class Expect { host, device, either };

class Side {
public:
    Side(const char* role, const void* pointer, Expect expected)
        : role(role), pointer(pointer), expected(expected), buffer(arena.find(pointer)) {
        if (buffer == nullptr && (outside_ = knownHostMemory(pointer))) buffer = &*outside_;
    }
    Side(const Side&) = delete;
    Side& operator=(const Side&) = delete;

    Side(const char* role, cuda_sim::Symbol symbol, std::size_t offset)
        : Side(role, static_cast<std::byte*>(symbol.address) + offset, Expect::device) {
        isSymbol = true;
    }

    bool onDevice() const { return buffer != nullptr && buffer->deviceCanUse(); }
    bool onHost() const { return buffer == nullptr || buffer->hostCanUse(); }
    bool isPageable() const { return !onDevice(); }
    bool isMisplaced() const {
        return expected == Expect::device ? !onDevice() : expected == Expect::host && !onHost();
    }
    std::size_t room() const {
        if (buffer == nullptr) return SIZE_MAX;
        return buffer->holds(pointer, 0) ? buffer->bytes - buffer->offsetOf(pointer) : 0;
    }
    std::string name() const {
        return buffer != nullptr ? fmt::format("the {}, {},", role, describe(*buffer))
                                 : fmt::format("the {}", role);
    }

    void complain(Kind kind, Reason reason, std::string message,
                  Severity severity = Severity::error, const char* finerAdvice = "") const {
        Finding finding{.kind = kind,
                        .severity = severity,
                        .reason = reason,
                        .message = std::move(message),
                        .finerAdvice = finerAdvice};
        report(std::move(finding), buffer);
    }

    const char* role;
    const void* pointer;
    Expect expected;
    Buffer* buffer;
    bool isSymbol = false;

private:
    std::optional<Buffer> outside_;
};

// Returns whether CUDA would accept the pointer.
bool checkPointer(const Side& side) {
    const Buffer* buffer = side.buffer;
    if (side.pointer == nullptr) {
        side.complain(Kind::badCopy, Reason::nullPointer, side.name() + " is a null pointer");
    } else if (buffer != nullptr && buffer->freed) {
        side.complain(Kind::useAfterFree, Reason::freed,
                      side.name() + " was " + whenFreed(*buffer));
    } else if (side.expected == Expect::device && !side.onDevice()) {
        side.complain(Kind::badCopy, Reason::notDeviceMemory,
                      side.name() + " is not device memory");
    } else if (!side.onHost() && buffer->isVariable && !buffer->addressTaken && !side.isSymbol) {
        side.complain(Kind::badCopy, Reason::deviceVariable, side.name() + " is a device variable");
    } else {
        if (side.isMisplaced()) {  // a GPU goes by the pointer, and copies
            side.complain(Kind::badCopy, Reason::notHostMemory, side.name() + " is not host memory",
                          Severity::warning);
        }
        return true;
    }
    return false;
}

// The same for the size. CUDA knows nothing of the host's, and would overrun it.
bool checkSize(const Side& side, std::size_t bytes) {
    if (bytes <= side.room()) return true;
    const bool mayBePointer = side.room() == sizeof(void*) && !side.onDevice();
    side.complain(Kind::badCopy, side.onDevice() ? Reason::tooLarge : Reason::tooLargeForHost,
                  fmt::format("{} is too small for {}: it has room for {}", side.name(),
                              counted(bytes, "byte"), grouped(side.room())),
                  Severity::error, mayBePointer ? advice::kAddressOfPointer : "");
    return !side.onDevice();
}

// A count of elements where bytes are due moves a quarter of a float buffer. So may a correct
// program, so this is a warning until someone reads the missing part.
void checkForShortCopy(const Side& device, const Side& other, std::size_t bytes) {
    Buffer& buffer = *device.buffer;
    for (Finding* earlier : buffer.shortCopies) {
        if (device.pointer != buffer.data) withdraw(*earlier);  // it was the first of several parts
    }

    const Element element = buffer.element;
    const bool fits = element.bytes > 1 && bytes * element.bytes == buffer.bytes &&
                      device.pointer == buffer.data &&
                      (other.buffer == nullptr || other.room() == buffer.bytes);
    if (!fits) return buffer.shortCopies.clear();
    Finding finding{.kind = Kind::badCopy,
                    .severity = bytes % element.bytes == 0 ? Severity::warning : Severity::error,
                    .reason = Reason::sizeInElements,
                    .message = fmt::format("this covers only {} of the {} of {}",
                                           grouped(static_cast<std::int64_t>(bytes)),
                                           counted(buffer.bytes, "byte"), describe(buffer))};
    Finding* reported = report(std::move(finding), &buffer);
    if (reported == nullptr) return;
    std::erase(buffer.shortCopies, reported);
    buffer.shortCopies.push_back(reported);
    if (other.buffer != nullptr) other.buffer->shortCopies = {reported};
}

// ---- Copies

Expect expectation(cudaMemcpyKind kind, cudaMemcpyKind fromHost) {
    if (kind == cudaMemcpyDefault) return Expect::either;
    return kind == fromHost || kind == cudaMemcpyHostToHost ? Expect::host : Expect::device;
}

Side destinationOf(void* pointer, cudaMemcpyKind kind) {
    return {"destination", pointer, expectation(kind, cudaMemcpyDeviceToHost)};
}

Side sourceOf(const void* pointer, cudaMemcpyKind kind) {
    return {"source", pointer, expectation(kind, cudaMemcpyHostToDevice)};
}

bool checkCopy(const Side& to, const Side& from, std::size_t bytes) {
    if (to.isMisplaced() && from.isMisplaced() && to.expected != from.expected) {
        const bool saysToDevice = to.expected == Expect::device;
        to.complain(Kind::badCopy, Reason::wrongDirection,
                    fmt::format("the direction is {}, but {} is on the {}",
                                saysToDevice ? "host to device" : "device to host", to.name(),
                                saysToDevice ? "host" : "device"));
        return false;
    }
    return checkPointer(to) && checkPointer(from) && checkSize(to, bytes) && checkSize(from, bytes);
}

void noteTransfer(const Side& side, std::size_t bytes, bool isWrite) {
    if (checking && side.onDevice())
        workChecker->transfer(*side.buffer, side.pointer, bytes, isWrite);
    if (checking && isWrite && side.isPageable() && side.buffer != nullptr)
        side.buffer->history.forgetWrites(side.buffer->offsetOf(side.pointer), bytes);
}

// Unwritten host memory that comes back from the device unchanged is a kernel's omission.
void blameTheDevice(void* copied, std::size_t bytes) {
    for (std::size_t offset = 0; offset + 4 <= bytes; offset += 4) {
        std::byte* word = static_cast<std::byte*>(copied) + offset;
        if (wordAt(word) == kUnwrittenOnHost) fillWords(word, 4, kUnwrittenOnDevice);
    }
}

// `stream` is null for the calls without Async in their names, which use the default stream.
cudaStream_t streamOf(const cudaStream_t* stream) { return stream != nullptr ? *stream : nullptr; }

cudaError_t copy(const Side& to, const Side& from, std::size_t bytes, const cudaStream_t* stream) {
    the<NotedVariables>().clear();
    if (bytes == 0) return deviceFault();
    if (!checkCopy(to, from, bytes)) return fail(cudaErrorInvalidValue);
    if (!to.onHost()) checkForShortCopy(to, from, bytes);
    if (!from.onHost()) checkForShortCopy(from, to, bytes);

    bytes = std::min({bytes, to.room(), from.room()});
    the<Timeline>().add(streamOf(stream), "a copy");
    if (workTimer != nullptr) workTimer->copy(to.buffer, from.buffer, bytes);
    noteTransfer(from, bytes, false);
    noteTransfer(to, bytes, true);
    copyInProgress = true;
    std::memmove(const_cast<void*>(to.pointer), from.pointer, bytes);
    copyInProgress = false;
    if (from.onDevice() && to.isPageable()) hostSight.look(to.pointer, bytes);
    if (checking && !from.onHost()) blameTheDevice(const_cast<void*>(to.pointer), bytes);

    // No copy within the device waits, and even an asynchronous one does when it fills host memory
    // that is not pinned.
    if (stream == nullptr ? to.onHost() || from.onHost() : to.isPageable())
        the<Timeline>().waitFor(streamOf(stream));
    return deviceFault();
}

cudaError_t copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                 const cudaStream_t* stream) {
    const ApiCall call;
    if (kind > cudaMemcpyDefault) return fail(cudaErrorInvalidMemcpyDirection);
    return copy(destinationOf(to, kind), sourceOf(from, kind), bytes, stream);
}

cudaError_t fill(void* pointer, int value, std::size_t bytes, const cudaStream_t* stream) {
    const ApiCall call;
    if (bytes == 0) return deviceFault();
    const Side to = destinationOf(pointer, cudaMemcpyHostToDevice);
    if (!checkPointer(to) || !checkSize(to, bytes)) return fail(cudaErrorInvalidValue);
    checkForShortCopy(to, sourceOf(nullptr, cudaMemcpyDefault), bytes);
    the<Timeline>().add(streamOf(stream), "a memset");
    if (workTimer != nullptr) workTimer->fill(bytes);
    noteTransfer(to, bytes, true);
    std::memset(pointer, value, bytes);
    if (stream == nullptr && to.onHost()) the<Timeline>().waitFor(cudaStreamLegacy);
    return deviceFault();
}

cudaError_t refuseSymbol(const Side& side) {
    side.complain(Kind::badCopy, Reason::notASymbol, "the symbol is not a device variable");
    return fail(cudaErrorInvalidSymbol);
}

}  // namespace

void rememberHostBlock(const void* start, std::size_t bytes, const void* site) {
    the<HeapBlocks>()[start] = {bytes, site};
}

void forgetHostBlock(const void* start) { the<HeapBlocks>().erase(start); }

}  // namespace sim

void cuda_sim::noteHostObject(const char* name, const volatile void* address, size_t bytes) {
    const sim::ApiCall call;
    sim::the<sim::NotedVariables>()[address] = {bytes, nullptr, name};
}

cudaError_t cudaMemcpy(void* destination, const void* source, size_t bytes, cudaMemcpyKind kind) {
    return sim::copy(destination, source, bytes, kind, nullptr);
}

cudaError_t cudaMemcpyAsync(void* destination, const void* source, size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream) {
    return sim::copy(destination, source, bytes, kind, &stream);
}

cudaError_t cudaMemset(void* pointer, int value, size_t bytes) {
    return sim::fill(pointer, value, bytes, nullptr);
}

cudaError_t cudaMemsetAsync(void* pointer, int value, size_t bytes, cudaStream_t stream) {
    return sim::fill(pointer, value, bytes, &stream);
}

cudaError_t cuda_sim::copyToSymbol(Symbol symbol, const void* source, size_t bytes, size_t offset,
                                   cudaMemcpyKind kind, const cudaStream_t* stream) {
    const sim::ApiCall call;
    const sim::Side to("destination", symbol, offset);
    if (!to.onDevice()) return sim::refuseSymbol(to);
    return sim::copy(to, sim::sourceOf(source, kind), bytes, stream);
}

cudaError_t cuda_sim::copyFromSymbol(void* destination, Symbol symbol, size_t bytes, size_t offset,
                                     cudaMemcpyKind kind, const cudaStream_t* stream) {
    const sim::ApiCall call;
    const sim::Side from("source", symbol, offset);
    if (!from.onDevice()) return sim::refuseSymbol(from);
    return sim::copy(sim::destinationOf(destination, kind), from, bytes, stream);
}

cudaError_t cuda_sim::addressOfSymbol(void** pointer, Symbol symbol) {
    const sim::ApiCall call;
    const sim::Side variable("symbol", symbol, 0);
    if (!variable.onDevice()) return sim::refuseSymbol(variable);
    variable.buffer->addressTaken = true;
    *pointer = symbol.address;
    return sim::deviceFault();
}
