// What nvcc supplies with no #include: much of the C library, and CUDA's own arithmetic.
// A fast intrinsic such as __expf gives the exact function's result here.
#pragma once

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>
#include <utility>

// ---- min and max. As templates they give way to a program's own.

namespace cuda_sim {

// CUDA's mix only signed with unsigned, and float with double: `max(0, 1.5f)` is ambiguous there.
int family(int), family(unsigned);
long family(long), family(unsigned long);
long long family(long long), family(unsigned long long);
double family(double);

template <typename Left, typename Right>
using Extreme =
    std::enable_if_t<std::is_same_v<decltype(family(Left())), decltype(family(Right()))> &&
                         std::is_arithmetic_v<decltype(+Left() + +Right())>,
                     decltype(+Left() + +Right())>;

}  // namespace cuda_sim

template <typename Left, typename Right, typename Result = cuda_sim::Extreme<Left, Right>>
constexpr Result min(Left left, Right right) {
    // NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself
    return Result(right) < Result(left) || left != left ? Result(right) : Result(left);
}

template <typename Left, typename Right, typename Result = cuda_sim::Extreme<Left, Right>>
constexpr Result max(Left left, Right right) {
    // NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself
    return Result(right) > Result(left) || left != left ? Result(right) : Result(left);
}

#define CUDA_SIM_MIN_AND_MAX(Value, prefix)      \
    template <typename = void>                   \
    Value prefix##min(Value left, Value right) { \
        return min(left, right);                 \
    }                                            \
    template <typename = void>                   \
    Value prefix##max(Value left, Value right) { \
        return max(left, right);                 \
    }
CUDA_SIM_MIN_AND_MAX(unsigned, u)
CUDA_SIM_MIN_AND_MAX(long long, ll)
CUDA_SIM_MIN_AND_MAX(unsigned long long, ull)
#undef CUDA_SIM_MIN_AND_MAX

// ---- Floating point

// An estimate has to tell a fast intrinsic from the exact function, which costs far more.
#ifdef CUDA_SIM_ESTIMATED
namespace cuda_sim::fast {
__attribute__((const)) float exp(float), exp10(float), log(float), log2(float), log10(float),
    sin(float), cos(float), tan(float), tanh(float), rsqrt(float), pow(float, float),
    divide(float, float);
__attribute__((const)) unsigned reverseBits(unsigned);
}  // namespace cuda_sim::fast
#define CUDA_SIM_FAST(name, exact) ::cuda_sim::fast::name
#else
#define CUDA_SIM_FAST(name, exact) exact
#endif

// Macros, because the C library declares these names for its own use.
#define __expf CUDA_SIM_FAST(exp, expf)
#define __exp10f CUDA_SIM_FAST(exp10, exp10f)
#define __logf CUDA_SIM_FAST(log, logf)
#define __log2f CUDA_SIM_FAST(log2, log2f)
#define __log10f CUDA_SIM_FAST(log10, log10f)
#define __powf CUDA_SIM_FAST(pow, powf)
#define __sinf CUDA_SIM_FAST(sin, sinf)
#define __cosf CUDA_SIM_FAST(cos, cosf)
#define __tanf CUDA_SIM_FAST(tan, tanf)
#define __tanhf CUDA_SIM_FAST(tanh, tanhf)
#define __sincosf sincosf

// Templates, because recent C libraries have these too.
template <typename = void>
float rsqrtf(float value) {
    return CUDA_SIM_FAST(rsqrt, 1 / sqrtf)(value);
}
template <typename Value>
auto rsqrt(Value value) {
    return 1 / sqrt(value);
}

inline float fdividef(float left, float right) { return left / right; }
inline float __fdividef(float left, float right) {
    return CUDA_SIM_FAST(divide, fdividef)(left, right);
}
inline float __saturatef(float value) { return fminf(fmaxf(value, 0), 1); }
inline float __frsqrt_rn(float value) { return rsqrtf(value); }

// ---- The same bits as another type

inline int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
inline float __int_as_float(int value) { return __builtin_bit_cast(float, value); }
inline float __uint_as_float(unsigned value) { return __builtin_bit_cast(float, value); }
inline long long __double_as_longlong(double value) { return __builtin_bit_cast(long long, value); }
inline double __longlong_as_double(long long value) { return __builtin_bit_cast(double, value); }

// ---- Integers

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }

namespace cuda_sim {
inline unsigned reverseBits(unsigned bits) {
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; ++bit) reversed |= ((bits >> bit) & 1U) << (31 - bit);
    return reversed;
}
}  // namespace cuda_sim

inline unsigned __brev(unsigned bits) {
    return CUDA_SIM_FAST(reverseBits, cuda_sim::reverseBits)(bits);
}

inline int __mul24(int left, int right) { return ((left << 8) >> 8) * ((right << 8) >> 8); }
inline unsigned __umul24(unsigned left, unsigned right) {
    return (left & 0xFFFFFFU) * (right & 0xFFFFFFU);
}
inline int __mulhi(int left, int right) { return static_cast<int>((1LL * left * right) >> 32); }
inline unsigned __umulhi(unsigned left, unsigned right) {
    return static_cast<unsigned>((1ULL * left * right) >> 32);
}

#include "intrinsics.hpp"
