// Groups within one warp. A member's rank is the number of members in lower lanes.
#pragma once

#include <assert.h>

#include "block_and_grid.hpp"

namespace cooperative_groups {
namespace details {

CUDA_SIM_INLINE unsigned ownLane() { return thread_block::thread_rank() % warpSize; }
CUDA_SIM_INLINE unsigned lanesBelow(unsigned lane) { return lane < 32 ? (1U << lane) - 1 : ~0U; }

// A group's place among the groups into which its parent was split.
struct Part {
    unsigned rank = 0;
    unsigned count = 1;
};

// A structure goes word by word.
template <typename Value>
CUDA_SIM_INLINE Value shuffleAny(unsigned lanes, Value value, unsigned lane) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return static_cast<Value>(__shfl_sync(lanes, +value, lane));
    } else {
        static_assert(sizeof(Value) <= 32, "a group exchanges 32 bytes at most");
        static_assert(std::is_trivially_copy_constructible_v<Value>,
                      "a group exchanges only values that can be copied byte by byte");
        union {
            Value whole;
            unsigned words[(sizeof(Value) + 3) / 4];
        } both{value};
        for (unsigned& word : both.words) word = __shfl_sync(lanes, word, lane);
        return both.whole;
    }
}

class LaneGroup : public thread_group {
public:
    CUDA_SIM_INLINE LaneGroup(unsigned lanes, Part part)
        : thread_group(Kind::lanes, __popc(lanes & lanesBelow(ownLane())), __popc(lanes)),
          part_(part) {
        lanes_ = lanes;
    }

    // The caller's part when `parent` is cut into tiles. The last tile may be smaller.
    static CUDA_SIM_INLINE LaneGroup tileOf(const thread_group& parent, unsigned size) {
        assert(size <= 32 && __popc(size) == 1 && "a tile's size must be 1, 2, 4, 8, 16 or 32");
        const unsigned rank = parent.rank_, count = parent.size_;
        const unsigned first = rank / size * size, end = min(first + size, count);
        const Part part{rank / size, (count + size - 1) / size};
        if (parent.kind_ != Kind::lanes) return {lanesBelow(end - first) << first % 32, part};
        const unsigned lanes = parent.lanes_;
        return {lanes & lanesBelow(laneOf(lanes, end)) & ~lanesBelow(laneOf(lanes, first)), part};
    }

    // The members that bring the same label as the caller.
    template <typename Label>
    CUDA_SIM_INLINE LaneGroup withLabel(Label label) const {
        const unsigned lanes = __match_any_sync(lanes_, label);
        const unsigned leader = __ffs(lanes) - 1;
        const unsigned leaders = __ballot_sync(lanes_, ownLane() == leader);
        return {lanes, Part{0U + __popc(leaders & lanesBelow(leader)), 0U + __popc(leaders)}};
    }

    CUDA_SIM_INLINE LaneGroup withVote(bool vote) const {
        const unsigned lanes = __match_any_sync(lanes_, +vote);
        return {lanes, lanes == lanes_ ? Part{} : Part{vote, 2}};
    }

    CUDA_SIM_INLINE unsigned size() const { return size_; }
    CUDA_SIM_INLINE unsigned num_threads() const { return size_; }
    CUDA_SIM_INLINE unsigned thread_rank() const { return rank_; }
    CUDA_SIM_INLINE unsigned meta_group_rank() const { return part_.rank; }
    CUDA_SIM_INLINE unsigned meta_group_size() const { return part_.count; }
    CUDA_SIM_INLINE void sync() const { __syncwarp(lanes_); }

    // ---- Shuffles. A member whose source would be outside the group keeps its own value.

    template <typename Value>
    CUDA_SIM_INLINE Value shfl(Value value, unsigned rank) const {
        return shuffleAny(lanes_, value, laneOf(lanes_, rank % size_));
    }

    template <typename Value>
    CUDA_SIM_INLINE Value shfl_up(Value value, unsigned delta) const {
        return shfl(value, delta <= rank_ ? rank_ - delta : rank_);
    }

    template <typename Value>
    CUDA_SIM_INLINE Value shfl_down(Value value, unsigned delta) const {
        return shfl(value, rank_ + delta < size_ ? rank_ + delta : rank_);
    }

    // ---- Votes. Bit i of a result is for rank i.

    CUDA_SIM_INLINE int any(int vote) const { return __any_sync(lanes_, vote); }
    CUDA_SIM_INLINE int all(int vote) const { return __all_sync(lanes_, vote); }
    CUDA_SIM_INLINE unsigned ballot(int vote) const { return ranksOf(__ballot_sync(lanes_, vote)); }

    template <typename Value>
    CUDA_SIM_INLINE unsigned match_any(Value value) const {
        return ranksOf(__match_any_sync(lanes_, value));
    }

    template <typename Value>
    CUDA_SIM_INLINE unsigned match_all(Value value, int& allEqual) const {
        return ranksOf(__match_all_sync(lanes_, value, &allEqual));
    }

private:
    // 32 for a rank past the last.
    static CUDA_SIM_INLINE unsigned laneOf(unsigned lanes, unsigned rank) {
        if (lanes == ~0U) return rank;
        for (; rank > 0; --rank) lanes &= lanes - 1;
        return lanes != 0 ? __builtin_ctz(lanes) : 32;
    }

    CUDA_SIM_INLINE unsigned ranksOf(unsigned some) const {
        unsigned ranks = 0;
        for (unsigned rest = lanes_, bit = 1; rest != 0; rest &= rest - 1, bit <<= 1) {
            if ((some >> __builtin_ctz(rest) & 1U) != 0) ranks |= bit;
        }
        return ranks;
    }

    Part part_;
};

}  // namespace details

class coalesced_group : public details::LaneGroup {
public:
    explicit CUDA_SIM_INLINE coalesced_group(const LaneGroup& lanes) : LaneGroup(lanes) {}
};

CUDA_SIM_INLINE coalesced_group coalesced_threads() {
    return coalesced_group(details::LaneGroup(__activemask(), {}));
}

CUDA_SIM_INLINE thread_group tiled_partition(const thread_group& parent, unsigned size) {
    return details::LaneGroup::tileOf(parent, size);
}

CUDA_SIM_INLINE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
    return parent.size() <= size ? parent
                                 : coalesced_group(details::LaneGroup::tileOf(parent, size));
}

template <typename Label>
CUDA_SIM_INLINE coalesced_group labeled_partition(const details::LaneGroup& parent, Label label) {
    return coalesced_group(parent.withLabel(label));
}

CUDA_SIM_INLINE coalesced_group binary_partition(const details::LaneGroup& parent, bool vote) {
    return coalesced_group(parent.withVote(vote));
}

}  // namespace cooperative_groups
