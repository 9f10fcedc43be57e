// Tiles whose size is known to the compiler: a part of a warp, or several warps.
#pragma once

#include "lanes.hpp"

namespace cooperative_groups {
namespace details {

// It has all `Size` lanes even where the block ends sooner, as on a GPU.
template <unsigned Size>
class TileOfLanes : public LaneGroup {
public:
    template <typename Value>
    CUDA_SIM_INLINE Value shfl_xor(Value value, unsigned bits) const {
        return shfl(value, (rank_ ^ bits) < Size ? rank_ ^ bits : rank_);
    }

protected:
    CUDA_SIM_INLINE TileOfLanes(const thread_group& /*parent*/, Part part)
        : LaneGroup(lanesBelow(Size) << ownLane() / Size * Size, part) {}
};

// Its warps exchange values through shared memory, where each has a slot to post one in.
template <unsigned Size>
class TileOfWarps : public thread_group {
public:
    CUDA_SIM_INLINE unsigned thread_rank() const { return rank_; }
    CUDA_SIM_INLINE unsigned meta_group_rank() const { return part_.rank; }
    CUDA_SIM_INLINE unsigned meta_group_size() const { return part_.count; }
    CUDA_SIM_INLINE void sync() const { syncWarps(); }

    template <typename Value>
    CUDA_SIM_INLINE Value shfl(Value value, unsigned rank) const {
        return combine(value, rank % warpSize, rank % Size / warpSize + 1,
                       [](Value /*earlier*/, Value later) { return later; });
    }

    CUDA_SIM_INLINE int any(int vote) const {
        return combine(__any_sync(~0U, vote), 0, Size / warpSize,
                       [](int left, int right) { return left | right; });
    }

    CUDA_SIM_INLINE int all(int vote) const { return !any(!vote); }

    // Takes `value` from one lane of each of the tile's first `warps` warps, and combines those
    // in order. The count may differ from thread to thread, and must be at least 1.
    template <typename Value, typename Operation>
    CUDA_SIM_INLINE Value combine(Value value, unsigned lane, unsigned warps,
                                  Operation operation) const {
        static_assert(sizeof(Value) <= 8, "a tile of several warps exchanges 8 bytes at most");
        auto* const posted = reinterpret_cast<Value*>(slots_);
        if (rank_ % warpSize == lane) posted[rank_ / warpSize] = value;
        sync();
        Value result = posted[0];
        for (unsigned warp = 1; warp < warps; ++warp) result = operation(result, posted[warp]);
        sync();  // nobody posts again before all have read
        return result;
    }

protected:
    template <typename Parent>
    CUDA_SIM_INLINE TileOfWarps(const Parent& parent, Part part)
        : thread_group(Kind::warps, thread_block::thread_rank() % Size, Size), part_(part) {
        Room& room = roomOfTile(thread_block::thread_rank() / Size);
        barrier_ = &room.barrier;
        slots_ = room.slots;
        parent.sync();  // an earlier tile of this size may still be at the barrier
        if (rank_ == 0) barrier_->reset(Size);
        parent.sync();
    }

private:
    struct Room {
        cuda_sim::CountingBarrier barrier;
        unsigned long long slots[Size / warpSize];
    };

    static __device__ Room& roomOfTile(unsigned tile) {
        __shared__ Room tileMemory[1024 / Size];
        return tileMemory[tile];
    }

    unsigned long long* slots_;
    Part part_;
};

template <unsigned Size>
using Tile = std::conditional_t<Size <= warpSize, TileOfLanes<Size>, TileOfWarps<Size>>;

}  // namespace details

// The parent's type changes nothing, so a tile that names it is also one that does not.
template <unsigned Size, typename Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
public:
    explicit CUDA_SIM_INLINE thread_block_tile(const Parent& parent)
        : thread_block_tile<Size>(
              parent, {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size}) {}
};

template <unsigned Size>
class thread_block_tile<Size, void> : public details::Tile<Size> {
    static_assert(Size >= 1 && Size <= 1024 && (Size & (Size - 1)) == 0,
                  "a tile's size must be a power of two, and 1024 at most");

public:
    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }

protected:
    template <typename Parent>
    CUDA_SIM_INLINE thread_block_tile(const Parent& parent, details::Part part)
        : details::Tile<Size>(parent, part) {}
};

template <unsigned Size, typename Parent>
CUDA_SIM_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return thread_block_tile<Size, Parent>(parent);
}

CUDA_SIM_INLINE thread_block_tile<1> this_thread() {
    return tiled_partition<1>(this_thread_block());
}

}  // namespace cooperative_groups
