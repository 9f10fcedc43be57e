// The findings for a bad access, by a kernel or by the host. Each returns the finding of its line.
#pragma once

#include <sim/rewritten.hpp>

#include "checks/access.hpp"
#include "runtime/findings.hpp"

namespace sim {

// What the compiler leaves in a local variable that has no initial value.
#ifdef __clang__
constexpr std::uint32_t kUnsetFloat = 0xFFFFFFFF;
constexpr std::uintptr_t kUnsetPointer = 0xAAAAAAAAAAAAAAAA;
#else
constexpr std::uint32_t kUnsetFloat = 0xFEFEFEFE;
constexpr std::uintptr_t kUnsetPointer = 0xFEFEFEFEFEFEFEFE;
#endif

inline bool isUnwritten(std::uint32_t word) {
    return word == kUnwrittenOnDevice || word == kUnwrittenOnHost;
}

inline bool looksUnwritten(std::uint32_t word) { return isUnwritten(word) || word == kUnsetFloat; }

inline bool holdsFloats(const Buffer& buffer) {
    return buffer.element.bytes == sizeof(float) && buffer.element.name[0] == 'f';
}

// Whether the address came from a null pointer, or from one that was never given a value.
bool isNull(const void* address);
bool isUnset(const void* address);

// Whether a store, now done, had its value from a variable that was never set.
bool takeUnsetValue(Buffer& buffer, const Access& store);

// Sets the buffer, the index and the action.
void setAccess(Finding& finding, Buffer& buffer, const Access& access);
std::string elementOf(const Finding& finding, const Buffer& buffer);  // element 3 of `input` (...)

Finding& reportOutOfBounds(Buffer& buffer, const Access& access);
Finding& reportFreed(Buffer& buffer, const Access& access);
Finding& reportMisaligned(Buffer& buffer, const Access& access);
Finding& reportWriteToConstant(Buffer& buffer, const Access& access);
Finding& reportDevicePointer(Buffer& buffer, const Access& access);
// `parameter` is the kernel's name for the pointer, and `pointer` its value. Each may be null.
Finding& reportHostPointer(const Access& access, const char* parameter,
                           const void* pointer = nullptr);
Finding& reportHostVariable(const Access& access);
Finding& reportUnsetValue(Buffer& buffer, const Access& store);

// `buffer` is null for host memory outside the arena.
Finding& reportUnwritten(Buffer* buffer, const Access& access, Severity severity);
void withdrawUnwrittenRead(const void* site);

// Recognises `cell += x` on unwritten memory: a read of it, then a write to the same place.
class AccumulationWatch {
public:
    void noteUnwrittenRead(const Access& access, Finding& finding) {
        address_ = access.address;
        finding_ = &finding;
    }
    bool watches(const std::byte* address) const { return address == address_; }
    void noteWrite(const Access& access) {
        if (watches(access.address)) explain(access);
    }
    void forget() { address_ = nullptr; }

private:
    void explain(const Access& write);

    const std::byte* address_ = nullptr;
    Finding* finding_ = nullptr;
};

}  // namespace sim
