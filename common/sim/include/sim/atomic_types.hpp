// libcu++'s atomics. In a kernel they are CUDA's atomic functions, with the fences that their
// memory order asks for. On the host they are the compiler's.
#pragma once

#include "../cuda_runtime.h"
#include "nvcc.hpp"
#include "thread_scope.hpp"

namespace cuda {

enum memory_order {
    memory_order_relaxed,
    memory_order_consume,
    memory_order_acquire,
    memory_order_release,
    memory_order_acq_rel,
    memory_order_seq_cst,
};

CUDA_SIM_INLINE void atomic_thread_fence(memory_order order,
                                         thread_scope scope = thread_scope_system) {
    if (order == memory_order_relaxed) return;
    if (!cuda_sim::isKernelRunning()) return __sync_synchronize();
    scope >= thread_scope_block ? __threadfence_block() : __threadfence();
}

}  // namespace cuda

namespace cuda_sim {

// What atomic and atomic_ref have in common. `Cell` is a word, or a reference to one.
template <typename Value, cuda::thread_scope Scope, typename Cell>
class AtomicValue {
    static_assert(sizeof(Value) <= 8, "the simulator's atomics hold 8 bytes at most");
    using Order = cuda::memory_order;
    using Word = std::remove_reference_t<Cell>;
    static constexpr Order kStrictest = cuda::memory_order_seq_cst;

// Sets `old` by one of CUDA's atomic functions, in the scope's own form.
#define CUDA_SIM_IN_ORDER(old, function, ...)                                         \
    if (order >= cuda::memory_order_release) cuda::atomic_thread_fence(order, Scope); \
    if constexpr (Scope >= cuda::thread_scope_block) {                                \
        old = function##_block(__VA_ARGS__);                                          \
    } else {                                                                          \
        old = function(__VA_ARGS__);                                                  \
    }                                                                                 \
    if (order != cuda::memory_order_release) cuda::atomic_thread_fence(order, Scope)

public:
    using value_type = Value;

    CUDA_SIM_INLINE Value load(Order order = kStrictest) const {
        if (!isKernelRunning()) return valueOf(__atomic_load_n(word(), __ATOMIC_SEQ_CST));
        Word old;
        CUDA_SIM_IN_ORDER(old, atomicOr, word(), Word{0});
        return valueOf(old);
    }

    CUDA_SIM_INLINE Value exchange(Value value, Order order = kStrictest) const {
        if (!isKernelRunning()) return update(order, [&](Value /*old*/) { return value; });
        Word old;
        CUDA_SIM_IN_ORDER(old, atomicExch, word(), wordOf(value));
        return valueOf(old);
    }

    CUDA_SIM_INLINE bool compare_exchange_strong(Value& expected, Value value,
                                                 Order order = kStrictest,
                                                 Order /*onFailure*/ = kStrictest) const {
        const Word wanted = wordOf(expected);
        Word old;
        if (isKernelRunning()) {
            CUDA_SIM_IN_ORDER(old, atomicCAS, word(), wanted, wordOf(value));
        } else {
            old = __sync_val_compare_and_swap(word(), wanted, wordOf(value));
        }
        if (old != wanted) expected = valueOf(old);
        return old == wanted;
    }

    CUDA_SIM_INLINE bool compare_exchange_weak(Value& expected, Value value,
                                               Order order = kStrictest,
                                               Order /*onFailure*/ = kStrictest) const {
        return compare_exchange_strong(expected, value, order);
    }

    CUDA_SIM_INLINE void store(Value value, Order order = kStrictest) const {
        exchange(value, order);
    }

// `native` says whether CUDA has `function` for this type.
#define CUDA_SIM_FETCH(name, function, Operand, native, updated)                     \
    CUDA_SIM_INLINE Value name(Value value, Order order = kStrictest) const {        \
        if constexpr (sizeof(Value) == sizeof(Word) && (native)) {                   \
            if (isKernelRunning()) {                                                 \
                Operand old;                                                         \
                CUDA_SIM_IN_ORDER(old, function, reinterpret_cast<Operand*>(word()), \
                                  static_cast<Operand>(value));                      \
                return static_cast<Value>(old);                                      \
            }                                                                        \
        }                                                                            \
        return update(order, [&](Value old) { return updated; });                    \
    }
    using Summand = std::conditional_t<std::is_floating_point_v<Value>, Value, Word>;
    using SignedWord = std::make_signed_t<Word>;
    using Comparand = std::conditional_t<std::is_signed_v<Value>, SignedWord, Word>;
    CUDA_SIM_FETCH(fetch_add, atomicAdd, Summand, true, old + value)
    CUDA_SIM_FETCH(fetch_and, atomicAnd, Word, true, (old & value))
    CUDA_SIM_FETCH(fetch_or, atomicOr, Word, true, old | value)
    CUDA_SIM_FETCH(fetch_xor, atomicXor, Word, true, old ^ value)
    CUDA_SIM_FETCH(fetch_min, atomicMin, Comparand, std::is_integral_v<Value>, min(old, value))
    CUDA_SIM_FETCH(fetch_max, atomicMax, Comparand, std::is_integral_v<Value>, max(old, value))
#undef CUDA_SIM_FETCH
#undef CUDA_SIM_IN_ORDER

    CUDA_SIM_INLINE Value fetch_sub(Value value, Order order = kStrictest) const {
        return fetch_add(-value, order);
    }

    CUDA_SIM_INLINE operator Value() const { return load(); }
    CUDA_SIM_INLINE Value operator+=(Value value) const { return fetch_add(value) + value; }
    CUDA_SIM_INLINE Value operator-=(Value value) const { return fetch_sub(value) - value; }
    CUDA_SIM_INLINE Value operator&=(Value value) const { return fetch_and(value) & value; }
    CUDA_SIM_INLINE Value operator|=(Value value) const { return fetch_or(value) | value; }
    CUDA_SIM_INLINE Value operator^=(Value value) const { return fetch_xor(value) ^ value; }
    CUDA_SIM_INLINE Value operator++() const { return *this += 1; }
    CUDA_SIM_INLINE Value operator--() const { return *this -= 1; }
    CUDA_SIM_INLINE Value operator++(int) const { return fetch_add(1); }
    CUDA_SIM_INLINE Value operator--(int) const { return fetch_sub(1); }

    // Whoever waits keeps looking, so nobody needs waking.
    CUDA_SIM_INLINE void wait(Value old, Order order = kStrictest) const {
        while (wordOf(load(order)) == wordOf(old)) {
        }
    }
    CUDA_SIM_INLINE void notify_one() const {}
    CUDA_SIM_INLINE void notify_all() const {}

protected:
    AtomicValue() = default;
    explicit CUDA_SIM_INLINE AtomicValue(Cell cell) : cell_(cell) {}

    static CUDA_SIM_INLINE Word wordOf(Value value) { return static_cast<Word>(toBits(value)); }

private:
    static CUDA_SIM_INLINE Value valueOf(Word word) { return Bits<Value>{word}.value; }
    CUDA_SIM_INLINE Word* word() const { return const_cast<Word*>(&cell_); }

    template <typename Change>
    CUDA_SIM_INLINE Value update(Order order, Change change) const {
        Value old = load(cuda::memory_order_relaxed);
        while (!compare_exchange_strong(old, static_cast<Value>(change(old)), order)) {
        }
        return old;
    }

    Cell cell_;
};

template <typename Value>
using WordFor = std::conditional_t<sizeof(Value) <= 4, unsigned, unsigned long long>;

}  // namespace cuda_sim

namespace cuda {

template <typename Value, thread_scope Scope = thread_scope_system>
class atomic : public cuda_sim::AtomicValue<Value, Scope, cuda_sim::WordFor<Value>> {
    using Base = cuda_sim::AtomicValue<Value, Scope, cuda_sim::WordFor<Value>>;

public:
    atomic() = default;
    CUDA_SIM_INLINE atomic(Value value) : Base(Base::wordOf(value)) {}
    atomic(const atomic&) = delete;
    atomic& operator=(const atomic&) = delete;
    CUDA_SIM_INLINE Value operator=(Value value) { return this->store(value), value; }
};

template <typename Value, thread_scope Scope = thread_scope_system>
class atomic_ref : public cuda_sim::AtomicValue<Value, Scope, cuda_sim::WordFor<Value>&> {
    static_assert(sizeof(Value) >= 4, "the simulator's atomic_ref needs a type of 4 or 8 bytes");
    using Word = cuda_sim::WordFor<Value>;

public:
    explicit CUDA_SIM_INLINE atomic_ref(Value& value)
        : cuda_sim::AtomicValue<Value, Scope, Word&>(reinterpret_cast<Word&>(value)) {}
    CUDA_SIM_INLINE Value operator=(Value value) const { return this->store(value), value; }
};

namespace std {

using cuda::atomic, cuda::atomic_ref, cuda::atomic_thread_fence, cuda::memory_order;
using cuda::memory_order_acq_rel, cuda::memory_order_acquire, cuda::memory_order_consume;
using cuda::memory_order_relaxed, cuda::memory_order_release, cuda::memory_order_seq_cst;

}  // namespace std
}  // namespace cuda
