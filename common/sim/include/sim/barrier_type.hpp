// libcu++'s barrier, at which a thread arrives first and waits later. It serves kernels only.
#pragma once

#include "counting_barrier.hpp"
#include "shared_copy.hpp"
#include "thread_scope.hpp"

namespace cuda {

template <thread_scope Scope>
class barrier {
public:
    using arrival_token = cuda_sim::CountingBarrier::Phase;

    barrier() = default;
    barrier(const barrier&) = delete;
    barrier& operator=(const barrier&) = delete;

    friend CUDA_SIM_INLINE void init(barrier* target, ptrdiff_t expected) {
        target->counter_.reset(expected);
    }

    CUDA_SIM_INLINE arrival_token arrive(ptrdiff_t count = 1) {
        fenceAcrossBlocks();
        return counter_.arrive(count);
    }

    CUDA_SIM_INLINE void wait(arrival_token&& token) {
        counter_.wait(token);
        fenceAcrossBlocks();
    }

    CUDA_SIM_INLINE void arrive_and_wait() { wait(arrive()); }

    CUDA_SIM_INLINE void arrive_and_drop() {
        fenceAcrossBlocks();
        counter_.arrive(1, /*leaving=*/1);
    }

private:
    static CUDA_SIM_INLINE void fenceAcrossBlocks() {
        if (Scope < thread_scope_block) __threadfence();
    }

    cuda_sim::CountingBarrier counter_;
};

template <thread_scope Scope>
CUDA_SIM_INLINE void memcpy_async(void* destination, const void* source, size_t bytes,
                                  barrier<Scope>& /*whenDone*/) {
    cuda_sim::copyShare(destination, source, bytes);
}

template <typename Group, thread_scope Scope>
CUDA_SIM_INLINE void memcpy_async(const Group& group, void* destination, const void* source,
                                  size_t bytes, barrier<Scope>& /*whenDone*/) {
    cuda_sim::copyShare(destination, source, bytes, group.thread_rank(), group.size());
}

namespace std {
using ::std::move;
}

}  // namespace cuda
