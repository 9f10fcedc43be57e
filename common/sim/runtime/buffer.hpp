// One allocation, and what the checks remember about it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <sim/element.hpp>
#include <string>
#include <vector>

#include "runtime/history.hpp"

namespace sim {

using cuda_sim::Element;
struct Finding;

enum class Space : std::uint8_t { device, managed, pinned, host, shared, constant };

// In a checked process, fresh memory is filled with one of these words, which then travel with
// every copy, even inside the C library. As floats and doubles they are nearly zero, so a program
// that counts on fresh memory being zero still gets its results, along with a finding.
constexpr std::uint32_t kUnwrittenOnDevice = 0x8BADF00D;
constexpr std::uint32_t kUnwrittenOnHost = 0x8BADC0DE;

inline std::uint32_t wordAt(const void* address) {
    std::uint32_t word = 0;
    std::memcpy(&word, address, sizeof word);
    return word;
}

// Rounds `bytes` up to whole words.
inline void fillWords(void* address, std::size_t bytes, std::uint32_t word) {
    for (std::size_t offset = 0; offset < bytes; offset += sizeof word) {
        std::memcpy(static_cast<std::byte*>(address) + offset, &word, sizeof word);
    }
}

struct Buffer {
    std::byte* data = nullptr;
    std::size_t bytes = 0;
    Space space = Space::device;
    bool freed = false;
    bool isVariable = false;    // declared with __device__ or the like, not allocated
    bool addressTaken = false;  // the host has asked cudaGetSymbolAddress for this variable
    bool fromHarness = false;   // see allocateHost in inspect.hpp
    History history;
    std::size_t pitch = 0;  // from cudaMallocPitch, with the bytes of each row that are not padding
    std::size_t rowBytes = 0;

    Element element;
    std::string name;
    const char* parameter = nullptr;  // what the latest kernel calls it
    const void* allocatedAt = nullptr;
    const void* freedAt = nullptr;
    int failedLaunchLine = 0;  // a launch that was given this buffer, and was refused or cut short
    std::vector<Finding*> shortCopies;  // those whose size may lack a sizeof

    std::ptrdiff_t offsetOf(const volatile void* address) const {
        return static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(address) -
                                           reinterpret_cast<std::uintptr_t>(data));
    }
    bool holds(const volatile void* address, std::size_t count) const {
        return count <= bytes && static_cast<std::size_t>(offsetOf(address)) <= bytes - count;
    }
    bool hostCanUse() const {
        return space == Space::host || space == Space::pinned || space == Space::managed;
    }
    bool deviceCanUse() const { return space != Space::host; }
};

}  // namespace sim
