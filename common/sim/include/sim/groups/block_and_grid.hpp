// The groups that a launch makes, and thread_group, which can stand for any group.
#pragma once

#include "../counting_barrier.hpp"

namespace cooperative_groups {
namespace details {

CUDA_SIM_INLINE unsigned long long volumeOf(dim3 sizes) {
    return 1ULL * sizes.x * sizes.y * sizes.z;
}

CUDA_SIM_INLINE unsigned long long rankOf(uint3 index, dim3 sizes) {
    return (1ULL * index.z * sizes.y + index.y) * sizes.x + index.x;
}

class LaneGroup;

}  // namespace details

class thread_group {
public:
    CUDA_SIM_INLINE unsigned long long size() const { return size_; }
    CUDA_SIM_INLINE unsigned long long num_threads() const { return size_; }
    CUDA_SIM_INLINE unsigned long long thread_rank() const { return rank_; }

    CUDA_SIM_INLINE void sync() const {
        switch (kind_) {
            case Kind::lanes: return __syncwarp(lanes_);
            case Kind::warps: return syncWarps();
            case Kind::block: return __syncthreads();
            case Kind::grid: return cuda_sim::meetGrid();
        }
    }

protected:
    friend class details::LaneGroup;
    enum class Kind { lanes, warps, block, grid };

    CUDA_SIM_INLINE thread_group(Kind kind, unsigned long long rank, unsigned long long size)
        : kind_(kind), rank_(rank), size_(size) {}

    CUDA_SIM_INLINE void syncWarps() const {
        barrier_->wait(barrier_->arrive());
        __syncwarp();  // the lanes leave the barrier one by one
    }

    Kind kind_;
    unsigned lanes_ = 0;  // the members, if the kind is `lanes`
    unsigned long long rank_;
    unsigned long long size_;
    cuda_sim::CountingBarrier* barrier_ = nullptr;  // if the kind is `warps`
};

// Older GPUs need this for tiles of several warps. An H100 has room of its own, and so have we.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

class thread_block : public thread_group {
public:
    struct arrival_token {};

    static CUDA_SIM_INLINE unsigned size() { return details::volumeOf(blockDim); }
    static CUDA_SIM_INLINE unsigned num_threads() { return size(); }
    static CUDA_SIM_INLINE unsigned thread_rank() { return details::rankOf(threadIdx, blockDim); }
    static CUDA_SIM_INLINE dim3 thread_index() { return threadIdx; }
    static CUDA_SIM_INLINE dim3 group_index() { return blockIdx; }
    static CUDA_SIM_INLINE dim3 dim_threads() { return blockDim; }
    static CUDA_SIM_INLINE dim3 group_dim() { return blockDim; }

    static CUDA_SIM_INLINE void sync() { __syncthreads(); }
    CUDA_SIM_INLINE arrival_token barrier_arrive() const { return {}; }
    CUDA_SIM_INLINE void barrier_wait(arrival_token&&) const { sync(); }

private:
    friend thread_block this_thread_block();
    CUDA_SIM_INLINE thread_block() : thread_group(Kind::block, thread_rank(), size()) {}
};

CUDA_SIM_INLINE thread_block this_thread_block() { return {}; }

template <unsigned MaxBlockSize>
CUDA_SIM_INLINE thread_block this_thread_block(block_tile_memory<MaxBlockSize>& /*scratch*/) {
    return this_thread_block();
}

class grid_group : public thread_group {
public:
    using arrival_token = unsigned;

    static CUDA_SIM_INLINE unsigned long long num_blocks() { return details::volumeOf(gridDim); }
    static CUDA_SIM_INLINE unsigned long long size() { return num_blocks() * thread_block::size(); }
    static CUDA_SIM_INLINE unsigned long long num_threads() { return size(); }
    static CUDA_SIM_INLINE unsigned long long block_rank() {
        return details::rankOf(blockIdx, gridDim);
    }
    static CUDA_SIM_INLINE unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static CUDA_SIM_INLINE dim3 block_index() { return blockIdx; }
    static CUDA_SIM_INLINE dim3 dim_blocks() { return gridDim; }
    static CUDA_SIM_INLINE dim3 group_dim() { return gridDim; }
    static CUDA_SIM_INLINE dim3 dim_threads() {
        return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
    }
    static CUDA_SIM_INLINE dim3 thread_index() {
        return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z};
    }

    CUDA_SIM_INLINE bool is_valid() const { return cuda_sim::isCooperative(); }
    CUDA_SIM_INLINE void sync() const { cuda_sim::meetGrid(); }
    CUDA_SIM_INLINE arrival_token barrier_arrive() const { return 0; }
    CUDA_SIM_INLINE void barrier_wait(arrival_token&&) const { sync(); }

private:
    friend grid_group this_grid();
    CUDA_SIM_INLINE grid_group() : thread_group(Kind::grid, thread_rank(), size()) {}
};

CUDA_SIM_INLINE grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
