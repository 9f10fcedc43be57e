// Atomics. Blocks that use them take turns, so each is a plain update that the checks know about.
// They are templates, so that a program's own atomicAdd for doubles takes their place.
#pragma once

#include <type_traits>

#include "threads.hpp"

namespace cuda_sim {

enum class Atomic {
    accumulate,  // a plain read beside it sees a partial result
    select,      // a minimum or a maximum: programs read the cell first, to skip the atomic
    exchange,    // the same, and it needs no earlier value
    compare,     // it can take a lock, and it confirms a value from a plain read
};

void beginAtomic(const volatile void* address, size_t bytes, Atomic kind, Scope scope);
void endAtomic(bool changed);

// `Value`, if it is one of the types for which CUDA has the atomic.
template <typename Value, typename... Offered>
using OneOf = std::enable_if_t<(std::is_same_v<Value, Offered> || ...), Value>;

}  // namespace cuda_sim

#define CUDA_SIM_IN_EACH_SCOPE(DEFINE, name, ...) \
    DEFINE(name, device, __VA_ARGS__)             \
    DEFINE(name##_block, block, __VA_ARGS__)      \
    DEFINE(name##_system, device, __VA_ARGS__)

#define CUDA_SIM_UPDATE(name, scope, kind, updated, ...)                                    \
    template <typename Value>                                                               \
    CUDA_SIM_INLINE Value name(Value* address, cuda_sim::OneOf<Value, __VA_ARGS__> value) { \
        cuda_sim::beginAtomic(address, sizeof(Value), cuda_sim::Atomic::kind,               \
                              cuda_sim::Scope::scope);                                      \
        const Value old = *address;                                                         \
        *address = (updated);                                                               \
        cuda_sim::endAtomic(*address != old ||                                              \
                            cuda_sim::Atomic::kind == cuda_sim::Atomic::select);            \
        return old;                                                                         \
    }
#define CUDA_SIM_COMPARE(name, scope, ...)                                                   \
    template <typename Value>                                                                \
    CUDA_SIM_INLINE Value name(Value* address, cuda_sim::OneOf<Value, __VA_ARGS__> expected, \
                               std::common_type_t<Value> value) {                            \
        cuda_sim::beginAtomic(address, sizeof(Value), cuda_sim::Atomic::compare,             \
                              cuda_sim::Scope::scope);                                       \
        const Value old = *address;                                                          \
        if (old == expected) *address = value;                                               \
        cuda_sim::endAtomic(*address != old);                                                \
        return old;                                                                          \
    }
#define CUDA_SIM_ATOMIC(name, ...) CUDA_SIM_IN_EACH_SCOPE(CUDA_SIM_UPDATE, name, __VA_ARGS__)
#define CUDA_SIM_WORDS int, unsigned, unsigned long long

CUDA_SIM_ATOMIC(atomicAdd, accumulate, old + value, CUDA_SIM_WORDS, float, double)
CUDA_SIM_ATOMIC(atomicSub, accumulate, old - value, int, unsigned)
CUDA_SIM_ATOMIC(atomicInc, accumulate, old >= value ? 0 : old + 1, unsigned)
CUDA_SIM_ATOMIC(atomicDec, accumulate, old == 0 || old > value ? value : old - 1, unsigned)
CUDA_SIM_ATOMIC(atomicAnd, accumulate, (old & value), CUDA_SIM_WORDS, long long)
CUDA_SIM_ATOMIC(atomicOr, accumulate, old | value, CUDA_SIM_WORDS, long long)
CUDA_SIM_ATOMIC(atomicXor, accumulate, old ^ value, CUDA_SIM_WORDS, long long)
CUDA_SIM_ATOMIC(atomicMin, select, value < old ? value : old, CUDA_SIM_WORDS, long long)
CUDA_SIM_ATOMIC(atomicMax, select, value > old ? value : old, CUDA_SIM_WORDS, long long)
CUDA_SIM_ATOMIC(atomicExch, exchange, value, CUDA_SIM_WORDS, float)
CUDA_SIM_IN_EACH_SCOPE(CUDA_SIM_COMPARE, atomicCAS, CUDA_SIM_WORDS, unsigned short)

#undef CUDA_SIM_WORDS
#undef CUDA_SIM_ATOMIC
#undef CUDA_SIM_COMPARE
#undef CUDA_SIM_UPDATE
#undef CUDA_SIM_IN_EACH_SCOPE
