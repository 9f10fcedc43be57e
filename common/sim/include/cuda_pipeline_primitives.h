// One thread's asynchronous copies to shared memory. Here a copy is done at once.
#pragma once

#include "sim/shared_copy.hpp"

// The last `zeros` bytes are cleared, not copied.
CUDA_SIM_INLINE void __pipeline_memcpy_async(void* destination, const void* source, size_t bytes,
                                             size_t zeros = 0) {
    cuda_sim::copyShare(destination, source, bytes - zeros);
    for (size_t at = bytes - zeros; at < bytes; ++at) static_cast<char*>(destination)[at] = 0;
}

CUDA_SIM_INLINE void __pipeline_commit() {}
CUDA_SIM_INLINE void __pipeline_wait_prior(size_t /*batchesLeftRunning*/) {}
