// A barrier for every block of the grid. All of them must be running at once: a cooperative launch
// promises that, or fails.
//
// It is what cooperative groups' grid.sync() does, in two halves. A barrier takes about a
// microsecond, and between arrive() and wait() a block can spend that on work which needs nothing
// from the others. (Cooperative groups has the halves too, but only in later toolkits.)
#pragma once

#include <cuda/atomic>

#include "engines/fused/phases/threads.cuh"

namespace lab::lenet::fused {

class GridBarrier {
public:
    // The count is in global memory, and starts at zero.
    __device__ explicit GridBarrier(unsigned& arrivals) : arrivals_(arrivals) {}

    // "Release" lets no block see the new count before it can see what this block has written.
    __device__ __forceinline__ void arrive() {
        wait();
        __syncthreads();  // the block has written all that it will in this phase
        if (isLastThread()) arrivals_.fetch_add(1, cuda::memory_order_release);
        expected_ += gridDim.x;
        mustWait_ = true;
    }

    // Only the first call after arrive() waits. "Acquire" discards older copies from the L1 cache.
    __device__ __forceinline__ void wait() {
        if (!mustWait_) return;
        if (isLastThread()) {
            while (arrivals_.load(cuda::memory_order_acquire) < expected_) {
            }
        }
        __syncthreads();  // every block has arrived
        mustWait_ = false;
    }

private:
    static __device__ bool isLastThread() {
        return threadIdx.x == blockDim.x - 1 && threadIdx.y == blockDim.y - 1;
    }

    cuda::atomic_ref<unsigned, cuda::thread_scope_device> arrivals_;
    unsigned expected_ = 0;
    bool mustWait_ = false;
};

}  // namespace lab::lenet::fused
