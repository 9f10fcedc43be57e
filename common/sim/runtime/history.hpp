// Which thread last wrote, and which read, each cell of a buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace sim {

// Advances whenever threads may have become ordered: at each block's start and at each barrier.
using Tick = std::uint32_t;

enum class Touch : std::uint8_t {
    plain,
    // Among the reads, a plain write that an atomic has displaced. Among the writes, a copy.
    special,
    // The atomics. Each has a twin, three further on, that holds only within its block.
    accumulate,
    replace,
    compare,
};

// One access in eight bytes. A tick of 0 means that there was none.
struct alignas(8) Visit {
    static constexpr unsigned kCodeBits = 19;
    static constexpr unsigned kWithinBlock = 3;

    Tick tick;
    std::uint32_t thread : 10;
    std::uint32_t how : 3;
    std::uint32_t code : kCodeBits;  // the low bits of the instruction's address

    bool isWithinBlock() const { return how > static_cast<unsigned>(Touch::compare); }
    Touch touch() const { return static_cast<Touch>(isWithinBlock() ? how - kWithinBlock : how); }
    bool isAtomic() const { return touch() >= Touch::accumulate; }
    bool isByKernel() const { return tick != 0 && touch() != Touch::special; }
};

// A cell is four bytes, until the first narrower access makes it one.
class History {
public:
    History copy(std::size_t bytes) const;

    unsigned cellShift() const { return cellShift_; }
    void useByteCells(std::size_t bytes);

    // Each table appears on first use, and the system supplies its pages only as they are touched.
    Visit* reads(std::size_t bytes) { return reads_ ? reads_.get() : create(reads_, bytes); }
    Visit* writes(std::size_t bytes) { return writes_ ? writes_.get() : create(writes_, bytes); }

    // Null until there has been a read, and once cells are bytes.
    Visit* wordReads() const { return cellShift_ == 2 ? reads_.get() : nullptr; }

    Visit lastRead(std::size_t cell) const { return reads_ ? reads_[cell] : Visit{}; }
    Visit lastWrite(std::size_t cell) const { return writes_ ? writes_[cell] : Visit{}; }
    bool kernelWrote(std::size_t offset) const {
        return lastWrite(offset >> cellShift_).isByKernel();
    }
    void forgetWrites(std::size_t offset, std::size_t count);

    Tick newestWrite = 0;

private:
    struct Free {
        void operator()(Visit* table) const { std::free(table); }
    };
    using Table = std::unique_ptr<Visit[], Free>;

    Visit* create(Table& table, std::size_t bytes) const;

    Table reads_;
    Table writes_;
    unsigned cellShift_ = 2;
};

}  // namespace sim
