// The shortcut for the buffers that a long launch only reads. Nearly all accesses of a matrix
// product take it, and it remembers nothing of them but their number.
#pragma once

#include <array>
#include <sim/inspect.hpp>

#include "checks/limits.hpp"
#include "checks/memory_faults.hpp"

namespace sim {

class Inputs {
public:
    // Whether this is a sound read of an input. If not, it has done nothing.
    template <std::size_t bytes>
    [[gnu::always_inline]] bool takeRead(const std::byte* address) {
        Entry& entry = entryFor(address);
        const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - entry.start;
        const std::uintptr_t lastByte = offset | (bytes - 1);
        if (offset % bytes != 0 || lastByte >= entry.bytes) return false;
        if (looksUnwritten(wordAt(bytes < 4 ? address - offset % 4 : address))) return false;
        if (bytes > entry.widest || workLeftInSlice <= 0) return false;
        --workLeftInSlice;
        ++entry.loads;
        return true;
    }

    // A thread has read the buffer at `address` in the ordinary way, and `traffic` has counted it.
    void add(const Buffer& buffer, const std::byte* address, Traffic& traffic) {
        Entry& entry = entryFor(address);
        entry.addTo(traffic);
        const bool isConstant = buffer.space == Space::constant;
        entry = {reinterpret_cast<std::uintptr_t>(buffer.data), buffer.bytes, 0,
                 static_cast<std::uint8_t>(
                     isConstant ? 16 : std::min<std::size_t>(traffic.widestLoad, 16)),
                 isConstant};
    }

    void close(Traffic& traffic) {
        for (Entry& entry : entries_) std::exchange(entry, {}).addTo(traffic);
    }

private:
    struct Entry {
        std::uintptr_t start = 0;
        std::size_t bytes = 0;
        std::uint64_t loads = 0;
        std::uint8_t widest = 0;
        bool isConstant = false;

        void addTo(Traffic& traffic) const {
            (isConstant ? traffic.constantLoads : traffic.globalLoads) += loads;
        }
    };

    // Buffers lie 64 GiB or 4 GiB apart until there are hundreds: see runtime/arena.hpp.
    [[gnu::always_inline]] Entry& entryFor(const std::byte* address) {
        const auto region =
            static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(address) >> 32U);
        return entries_[region * 0x9E3779B1U >> 24U];
    }

    std::array<Entry, 256> entries_{};
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local Inputs inputs;

}  // namespace sim
