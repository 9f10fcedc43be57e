// Notices when a kernel's indices do not fit the shape of its launch: a common cause of a race, and
// of cells that no thread writes.
#pragma once

#include <cstdint>
#include <sim/threads.hpp>
#include <string>

namespace sim {

class IndexUse {
public:
    // Returns whether the address is in one of CUDA's four built-in variables.
    [[gnu::always_inline]] bool noteRead(const void* address) {
        const auto offsetIn = [&](const auto& variable) {
            return reinterpret_cast<std::uintptr_t>(address) -
                   reinterpret_cast<std::uintptr_t>(&variable);
        };
        if (offsetIn(threadIdx) < sizeof(uint3)) {
            thread_ |= 1U << offsetIn(threadIdx) / sizeof(unsigned);
        } else if (offsetIn(blockIdx) < sizeof(uint3)) {
            block_ |= 1U << offsetIn(blockIdx) / sizeof(unsigned);
        } else {
            return offsetIn(blockDim) < sizeof(dim3) || offsetIn(gridDim) < sizeof(dim3);
        }
        return true;
    }

    // A copy of a whole variable may be for any of its parts.
    void noteWholeRead() { isUnknown_ = true; }

    void add(const IndexUse& other) {
        thread_ |= other.thread_;
        block_ |= other.block_;
        isUnknown_ |= other.isUnknown_;
    }

    // Whether some threads differ only in an index that the kernel never reads.
    bool ignoresAnIndex() const;
    // Sentences on what does not fit, or nothing.
    std::string remark() const;

private:
    unsigned thread_ = 0;  // a bit for each of x, y and z
    unsigned block_ = 0;
    bool isUnknown_ = false;
};

}  // namespace sim
