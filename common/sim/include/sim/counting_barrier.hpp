// A barrier in memory, for any threads of a block. It is made of fences and atomics on one word, so
// the race detector sees the order that it gives.
#pragma once

#include "../cuda_runtime.h"

namespace cuda_sim {

class CountingBarrier {
public:
    using Phase = unsigned long long;

    CUDA_SIM_INLINE void reset(unsigned expected) {
        atomicExch(&state_, expected * kOneExpected + expected);
    }

    // Counts `arrivals`, of which `leaving` will not come again. The last one opens the barrier.
    CUDA_SIM_INLINE Phase arrive(unsigned arrivals = 1, unsigned leaving = 0) {
        __threadfence_block();
        const unsigned long long before = atomicAdd(&state_, -(leaving * kOneExpected + arrivals));
        if (before % kOneExpected == arrivals) {
            const unsigned long long expected = before % kOnePhase / kOneExpected - leaving;
            atomicAdd(&state_, kOnePhase + expected);
        }
        return before / kOnePhase;
    }

    CUDA_SIM_INLINE void wait(Phase phase) {
        while (atomicAdd(&state_, 0ULL) / kOnePhase == phase) __nanosleep(0);
        __threadfence_block();
    }

private:
    static constexpr unsigned long long kOneExpected = 1ULL << 24;
    static constexpr unsigned long long kOnePhase = 1ULL << 48;

    // From the lowest bits up: the arrivals still to come, those that a phase expects, the phase.
    // It has no initial value, because a __shared__ variable cannot have one.
    unsigned long long state_;
};

}  // namespace cuda_sim
