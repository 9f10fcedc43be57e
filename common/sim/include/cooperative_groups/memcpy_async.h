// Copies that the threads of a group share, most often from global to shared memory.
#pragma once

#include "../cooperative_groups.h"
#include "../sim/shared_copy.hpp"

namespace cooperative_groups {

template <typename Group>
CUDA_SIM_INLINE void memcpy_async(const Group& group, void* destination, const void* source,
                                  size_t bytes) {
    cuda_sim::copyShare(destination, source, bytes, group.thread_rank(), group.size());
}

// This form counts elements, and copies as many as both sides have.
template <typename Group, typename Value>
CUDA_SIM_INLINE void memcpy_async(const Group& group, Value* destination, size_t room,
                                  const Value* source, size_t count) {
    memcpy_async(group, destination, source, min(room, count) * sizeof(Value));
}

template <typename Group>
CUDA_SIM_INLINE void wait(const Group& group) {
    group.sync();
}

template <unsigned CopiesLeftRunning, typename Group>
CUDA_SIM_INLINE void wait_prior(const Group& group) {
    group.sync();
}

}  // namespace cooperative_groups
