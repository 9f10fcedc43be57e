// What a thread knows of its place, and how it meets the others of its block and its warp.
#pragma once

#include "../cuda_runtime_api.h"

// Variables, not macros: host code often has its own `blockDim` and `gridDim`.
extern __thread uint3 threadIdx __attribute__((tls_model("initial-exec")));
extern __thread uint3 blockIdx __attribute__((tls_model("initial-exec")));
extern dim3 blockDim;
extern dim3 gridDim;
constexpr int warpSize = 32;

namespace cuda_sim {

struct Votes {
    int yes;
    int no;
};

// Waits for the rest of the block.
Votes meetBlock(bool vote);

// Waits for every thread of the grid, which only a cooperative launch allows.
void meetGrid();
bool isCooperative();

struct WarpMeeting {
    int lane;                          // the caller's
    unsigned lanes;                    // those that came
    const unsigned long long* values;  // what each of them brought
};

// Both wait for the lanes of `mask`, or with a mask of 0 for those that reach the same call. Only
// the first puts their accesses to memory in order.
void syncWarp(unsigned mask);
WarpMeeting meetWarp(unsigned mask, unsigned long long value);
unsigned ballot(unsigned mask, bool vote);
unsigned lanesWithValue(unsigned mask, unsigned long long value);

enum class Shuffle { index, up, down, butterfly };
unsigned long long shuffleBits(unsigned mask, unsigned long long bits, Shuffle shuffle, int operand,
                               int width);

// The threads for which a fence or an atomic holds. There is one card, so it is the system too.
enum class Scope { block, device };

void fence(Scope scope);
void letOthersRun();
[[noreturn]] void trap();

template <typename Value>
union Bits {
    static_assert(sizeof(Value) <= sizeof(unsigned long long), "a warp exchanges 8 bytes at most");
    unsigned long long bits;
    Value value;
};

template <typename Value>
CUDA_SIM_INLINE unsigned long long toBits(Value value) {
    Bits<Value> both{0};
    both.value = value;
    return both.bits;
}

template <typename Value>
CUDA_SIM_INLINE Value shuffle(unsigned mask, Value value, Shuffle kind, int operand, int width) {
    return Bits<Value>{shuffleBits(mask, toBits(value), kind, operand, width)}.value;
}

}  // namespace cuda_sim

// ---- The block

CUDA_SIM_INLINE void __syncthreads() { cuda_sim::meetBlock(true); }
CUDA_SIM_INLINE int __syncthreads_count(int vote) { return cuda_sim::meetBlock(vote != 0).yes; }
CUDA_SIM_INLINE int __syncthreads_and(int vote) { return cuda_sim::meetBlock(vote != 0).no == 0; }
CUDA_SIM_INLINE int __syncthreads_or(int vote) { return cuda_sim::meetBlock(vote != 0).yes != 0; }

CUDA_SIM_INLINE void __threadfence() { cuda_sim::fence(cuda_sim::Scope::device); }
CUDA_SIM_INLINE void __threadfence_block() { cuda_sim::fence(cuda_sim::Scope::block); }
CUDA_SIM_INLINE void __threadfence_system() { __threadfence(); }
CUDA_SIM_INLINE void __nanosleep(unsigned) { cuda_sim::letOthersRun(); }
CUDA_SIM_INLINE void __trap() { cuda_sim::trap(); }
long long clock64();

// ---- The warp

CUDA_SIM_INLINE void __syncwarp(unsigned mask = ~0U) { cuda_sim::syncWarp(mask); }
CUDA_SIM_INLINE unsigned __activemask() { return cuda_sim::meetWarp(0, 0).lanes; }

CUDA_SIM_INLINE unsigned __ballot_sync(unsigned mask, int vote) {
    return cuda_sim::ballot(mask, vote != 0);
}
CUDA_SIM_INLINE int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
CUDA_SIM_INLINE int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

template <typename Value>
CUDA_SIM_INLINE unsigned __match_any_sync(unsigned mask, Value value) {
    return cuda_sim::lanesWithValue(mask, cuda_sim::toBits(value));
}

template <typename Value>
CUDA_SIM_INLINE Value __shfl_sync(unsigned mask, Value value, int lane, int width = warpSize) {
    return cuda_sim::shuffle(mask, value, cuda_sim::Shuffle::index, lane, width);
}

template <typename Value>
CUDA_SIM_INLINE Value __shfl_up_sync(unsigned mask, Value value, int delta, int width = warpSize) {
    return cuda_sim::shuffle(mask, value, cuda_sim::Shuffle::up, delta, width);
}

template <typename Value>
CUDA_SIM_INLINE Value __shfl_down_sync(unsigned mask, Value value, int delta,
                                       int width = warpSize) {
    return cuda_sim::shuffle(mask, value, cuda_sim::Shuffle::down, delta, width);
}

template <typename Value>
CUDA_SIM_INLINE Value __shfl_xor_sync(unsigned mask, Value value, int bits, int width = warpSize) {
    return cuda_sim::shuffle(mask, value, cuda_sim::Shuffle::butterfly, bits, width);
}

// ---- Loads and stores with a cache hint

#define CUDA_SIM_LOAD(name)                            \
    template <typename Value>                          \
    CUDA_SIM_INLINE Value name(const Value* address) { \
        const Value value = *address;                  \
        return value;                                  \
    }
#define CUDA_SIM_STORE(name)                                                     \
    template <typename Value>                                                    \
    CUDA_SIM_INLINE void name(Value* address, std::common_type_t<Value> value) { \
        *address = value;                                                        \
    }
CUDA_SIM_LOAD(__ldg)
CUDA_SIM_LOAD(__ldca)
CUDA_SIM_LOAD(__ldcg)
CUDA_SIM_LOAD(__ldcs)
CUDA_SIM_LOAD(__ldcv)
CUDA_SIM_STORE(__stcg)
CUDA_SIM_STORE(__stcs)
CUDA_SIM_STORE(__stwt)
#undef CUDA_SIM_LOAD
#undef CUDA_SIM_STORE
