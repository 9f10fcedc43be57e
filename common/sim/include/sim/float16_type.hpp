// One 16-bit floating-point type, its pair, and their functions. cuda_fp16.h and cuda_bf16.h each
// include this, after defining:
//
//   CUDA_SIM_ONE, CUDA_SIM_TWO    the types, such as __half and __half2
//   CUDA_SIM_RAW                  the type that holds the bits, such as __half_raw
//   CUDA_SIM_NAME(before, after)  a name with the format's in the middle, such as __float2half_rn
//   CUDA_SIM_FORMAT               the cuda_sim::Format
//
// These are plain overloads and not templates, so that arguments convert as they do with nvcc.
#include <limits.h>
#include <math.h>

#include <limits>
#include <type_traits>

#include "../cuda_runtime.h"
#include "float16.hpp"

// ---- The types

struct CUDA_SIM_RAW {
    unsigned short x;
};

// g++ stores a function's result, as in `out[i] = a + b`, without telling the checks. Assignment
// from a temporary brings that store into view. As a template, it leaves the type trivial.
#define CUDA_SIM_VISIBLE_STORES(Type)               \
    Type() = default;                               \
    Type(const Type&) = default;                    \
    Type& operator=(const Type&) = default;         \
    template <typename = void>                      \
    CUDA_SIM_INLINE Type& operator=(Type&& other) { \
        return *this = other;                       \
    }

struct CUDA_SIM_ONE {
    CUDA_SIM_VISIBLE_STORES(CUDA_SIM_ONE)
    CUDA_SIM_INLINE constexpr CUDA_SIM_ONE(CUDA_SIM_RAW raw) : __x(raw.x) {}
    CUDA_SIM_INLINE CUDA_SIM_ONE(double value) : __x(cuda_sim::narrow(value, CUDA_SIM_FORMAT)) {}
    template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
    CUDA_SIM_INLINE CUDA_SIM_ONE(Integer value) : CUDA_SIM_ONE(static_cast<double>(value)) {}

    CUDA_SIM_INLINE operator float() const { return cuda_sim::widen(__x, CUDA_SIM_FORMAT); }
    CUDA_SIM_INLINE operator CUDA_SIM_RAW() const { return {__x}; }

    // A cast to an integer saturates.
    template <typename Integer, typename Limits = std::numeric_limits<Integer>,
              typename = std::enable_if_t<std::is_integral_v<Integer> && sizeof(Integer) <= 4 &&
                                          !std::is_same_v<Integer, bool>>>
    CUDA_SIM_INLINE explicit operator Integer() const {
        return cuda_sim::toInteger(*this, cuda_sim::Rounding::rz, Limits::min(), Limits::max());
    }

    unsigned short __x;
};

struct alignas(4) CUDA_SIM_TWO {
    CUDA_SIM_VISIBLE_STORES(CUDA_SIM_TWO)
    CUDA_SIM_INLINE constexpr CUDA_SIM_TWO(CUDA_SIM_ONE low, CUDA_SIM_ONE high) : x(low), y(high) {}

    CUDA_SIM_ONE x, y;
};

#define CUDA_SIM_FUNCTION(Result, name, parameters, ...) \
    CUDA_SIM_INLINE Result name parameters { return __VA_ARGS__; }

// ---- Conversions

// clang-format off
#define CUDA_SIM_INTEGER(Integer, name, lowest, highest, mode)                                     \
    CUDA_SIM_FUNCTION(CUDA_SIM_ONE, CUDA_SIM_NAME(__##name##2, _##mode), (Integer a),              \
        CUDA_SIM_RAW{cuda_sim::narrow(a, CUDA_SIM_FORMAT, cuda_sim::Rounding::mode)})              \
    CUDA_SIM_FUNCTION(Integer, CUDA_SIM_NAME(__, 2##name##_##mode), (CUDA_SIM_ONE a),              \
        static_cast<Integer>(cuda_sim::toInteger(a, cuda_sim::Rounding::mode, lowest, highest)))
#define CUDA_SIM_ROUNDED(mode)                                                                     \
    CUDA_SIM_FUNCTION(CUDA_SIM_ONE, CUDA_SIM_NAME(__float2, _##mode), (float a),                   \
        CUDA_SIM_RAW{cuda_sim::narrow(a, CUDA_SIM_FORMAT, cuda_sim::Rounding::mode)})              \
    CUDA_SIM_INTEGER(short, short, SHRT_MIN, SHRT_MAX, mode)                                       \
    CUDA_SIM_INTEGER(unsigned short, ushort, 0, USHRT_MAX, mode)                                   \
    CUDA_SIM_INTEGER(int, int, INT_MIN, INT_MAX, mode)                                             \
    CUDA_SIM_INTEGER(unsigned, uint, 0, UINT_MAX, mode)
CUDA_SIM_ROUNDED(rn)
CUDA_SIM_ROUNDED(rz)
CUDA_SIM_ROUNDED(rd)
CUDA_SIM_ROUNDED(ru)

CUDA_SIM_FUNCTION(CUDA_SIM_ONE, CUDA_SIM_NAME(__float2, ), (float a), a)
CUDA_SIM_FUNCTION(CUDA_SIM_ONE, CUDA_SIM_NAME(__double2, ), (double a), a)
CUDA_SIM_FUNCTION(float, CUDA_SIM_NAME(__, 2float), (CUDA_SIM_ONE a), a)
CUDA_SIM_FUNCTION(CUDA_SIM_ONE, CUDA_SIM_NAME(__ushort_as_, ), (unsigned short a), CUDA_SIM_RAW{a})
CUDA_SIM_FUNCTION(CUDA_SIM_ONE, CUDA_SIM_NAME(__short_as_, ), (short a), CUDA_SIM_RAW{static_cast<unsigned short>(a)})
CUDA_SIM_FUNCTION(unsigned short, CUDA_SIM_NAME(__, _as_ushort), (CUDA_SIM_ONE a), a.__x)
CUDA_SIM_FUNCTION(short, CUDA_SIM_NAME(__, _as_short), (CUDA_SIM_ONE a), static_cast<short>(a.__x))

// ---- Making pairs and taking them apart

CUDA_SIM_FUNCTION(CUDA_SIM_TWO, CUDA_SIM_NAME(make_, 2), (CUDA_SIM_ONE a, CUDA_SIM_ONE b), {a, b})
CUDA_SIM_FUNCTION(CUDA_SIM_TWO, CUDA_SIM_NAME(__halves2, 2), (CUDA_SIM_ONE a, CUDA_SIM_ONE b), {a, b})
CUDA_SIM_FUNCTION(CUDA_SIM_TWO, CUDA_SIM_NAME(__floats2, 2_rn), (float a, float b), {a, b})
CUDA_SIM_FUNCTION(CUDA_SIM_TWO, CUDA_SIM_NAME(__float2, 2_rn), (float a), {a, a})
CUDA_SIM_FUNCTION(CUDA_SIM_TWO, CUDA_SIM_NAME(__float22, 2_rn), (float2 a), {a.x, a.y})
CUDA_SIM_FUNCTION(float2, CUDA_SIM_NAME(__, 22float2), (CUDA_SIM_TWO a), {a.x, a.y})
CUDA_SIM_FUNCTION(float, __low2float, (CUDA_SIM_TWO a), a.x)
CUDA_SIM_FUNCTION(float, __high2float, (CUDA_SIM_TWO a), a.y)
CUDA_SIM_FUNCTION(CUDA_SIM_ONE, CUDA_SIM_NAME(__low2, ), (CUDA_SIM_TWO a), a.x)
CUDA_SIM_FUNCTION(CUDA_SIM_ONE, CUDA_SIM_NAME(__high2, ), (CUDA_SIM_TWO a), a.y)
CUDA_SIM_FUNCTION(CUDA_SIM_TWO, CUDA_SIM_NAME(__low2, 2), (CUDA_SIM_TWO a), {a.x, a.x})
CUDA_SIM_FUNCTION(CUDA_SIM_TWO, CUDA_SIM_NAME(__high2, 2), (CUDA_SIM_TWO a), {a.y, a.y})
CUDA_SIM_FUNCTION(CUDA_SIM_TWO, CUDA_SIM_NAME(__lows2, 2), (CUDA_SIM_TWO a, CUDA_SIM_TWO b), {a.x, b.x})
CUDA_SIM_FUNCTION(CUDA_SIM_TWO, CUDA_SIM_NAME(__highs2, 2), (CUDA_SIM_TWO a, CUDA_SIM_TWO b), {a.y, b.y})
CUDA_SIM_FUNCTION(CUDA_SIM_TWO, __lowhigh2highlow, (CUDA_SIM_TWO a), {a.y, a.x})

// ---- Arithmetic. Each line gives a function of numbers, and the one that works on pairs.

#define CUDA_SIM_UNARY(one, two, result)                                                           \
    CUDA_SIM_FUNCTION(CUDA_SIM_ONE, one, (CUDA_SIM_ONE a), result)                                 \
    CUDA_SIM_FUNCTION(CUDA_SIM_TWO, two, (CUDA_SIM_TWO a), {one(a.x), one(a.y)})
#define CUDA_SIM_BINARY(one, two, result)                                                          \
    CUDA_SIM_FUNCTION(CUDA_SIM_ONE, one, (CUDA_SIM_ONE a, CUDA_SIM_ONE b), result)                 \
    CUDA_SIM_FUNCTION(CUDA_SIM_TWO, two, (CUDA_SIM_TWO a, CUDA_SIM_TWO b),                         \
        {one(a.x, b.x), one(a.y, b.y)})
#define CUDA_SIM_TERNARY(one, two, result)                                                         \
    CUDA_SIM_FUNCTION(CUDA_SIM_ONE, one, (CUDA_SIM_ONE a, CUDA_SIM_ONE b, CUDA_SIM_ONE c), result) \
    CUDA_SIM_FUNCTION(CUDA_SIM_TWO, two, (CUDA_SIM_TWO a, CUDA_SIM_TWO b, CUDA_SIM_TWO c),         \
        {one(a.x, b.x, c.x), one(a.y, b.y, c.y)})

CUDA_SIM_FUNCTION(bool, __hisnan, (CUDA_SIM_ONE a), __builtin_isnan(float(a)))
CUDA_SIM_FUNCTION(CUDA_SIM_TWO, __hisnan2, (CUDA_SIM_TWO a), {__hisnan(a.x), __hisnan(a.y)})
CUDA_SIM_FUNCTION(int, __hisinf, (CUDA_SIM_ONE a), __builtin_isinf(float(a)) ? (float(a) > 0 ? 1 : -1) : 0)

CUDA_SIM_BINARY(__hadd, __hadd2, double(a) + double(b))
CUDA_SIM_BINARY(__hsub, __hsub2, double(a) - double(b))
CUDA_SIM_BINARY(__hmul, __hmul2, double(a) * double(b))
CUDA_SIM_BINARY(__hdiv, __h2div, double(a) / double(b))
CUDA_SIM_BINARY(__hadd_rn, __hadd2_rn, __hadd(a, b))
CUDA_SIM_BINARY(__hsub_rn, __hsub2_rn, __hsub(a, b))
CUDA_SIM_BINARY(__hmul_rn, __hmul2_rn, __hmul(a, b))
CUDA_SIM_BINARY(__hmax, __hmax2, cuda_sim::larger(a, b))
CUDA_SIM_BINARY(__hmin, __hmin2, -cuda_sim::larger(-float(a), -float(b)))
CUDA_SIM_BINARY(__hmax_nan, __hmax2_nan, __hisnan(a) || __hisnan(b) ? NAN : float(__hmax(a, b)))
CUDA_SIM_BINARY(__hmin_nan, __hmin2_nan, __hisnan(a) || __hisnan(b) ? NAN : float(__hmin(a, b)))
CUDA_SIM_BINARY(__hadd_sat, __hadd2_sat, __hmin(__hmax(__hadd(a, b), 0), 1))
CUDA_SIM_BINARY(__hsub_sat, __hsub2_sat, __hmin(__hmax(__hsub(a, b), 0), 1))
CUDA_SIM_BINARY(__hmul_sat, __hmul2_sat, __hmin(__hmax(__hmul(a, b), 0), 1))
CUDA_SIM_TERNARY(__hfma, __hfma2, cuda_sim::multiplyAdd(a, b, c))
CUDA_SIM_TERNARY(__hfma_sat, __hfma2_sat, __hmin(__hmax(__hfma(a, b, c), 0), 1))
CUDA_SIM_TERNARY(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), 0))

CUDA_SIM_UNARY(__hneg, __hneg2, -float(a))
CUDA_SIM_UNARY(__habs, __habs2, fabsf(a))
CUDA_SIM_UNARY(hceil, h2ceil, ceilf(a))
CUDA_SIM_UNARY(hfloor, h2floor, floorf(a))
CUDA_SIM_UNARY(htrunc, h2trunc, truncf(a))
CUDA_SIM_UNARY(hrint, h2rint, rintf(a))
CUDA_SIM_UNARY(hrcp, h2rcp, 1 / double(a))
CUDA_SIM_UNARY(hsqrt, h2sqrt, sqrt(double(a)))
CUDA_SIM_UNARY(hrsqrt, h2rsqrt, 1 / sqrt(double(a)))
CUDA_SIM_UNARY(hexp, h2exp, exp(double(a)))
CUDA_SIM_UNARY(hexp2, h2exp2, exp2(double(a)))
CUDA_SIM_UNARY(hexp10, h2exp10, pow(10, double(a)))
CUDA_SIM_UNARY(hlog, h2log, log(double(a)))
CUDA_SIM_UNARY(hlog2, h2log2, log2(double(a)))
CUDA_SIM_UNARY(hlog10, h2log10, log10(double(a)))
CUDA_SIM_UNARY(hsin, h2sin, sin(double(a)))
CUDA_SIM_UNARY(hcos, h2cos, cos(double(a)))
CUDA_SIM_UNARY(htanh, h2tanh, tanh(double(a)))
CUDA_SIM_UNARY(htanh_approx, h2tanh_approx, htanh(a))

// ---- Comparisons. Those that end in u are also true when there is a NaN.

#define CUDA_SIM_TEST(name, result)                                                                \
    CUDA_SIM_FUNCTION(bool, __h##name, (CUDA_SIM_ONE a, CUDA_SIM_ONE b), result)                   \
    CUDA_SIM_FUNCTION(CUDA_SIM_TWO, __h##name##2, (CUDA_SIM_TWO a, CUDA_SIM_TWO b),                \
        {__h##name(a.x, b.x), __h##name(a.y, b.y)})                                                \
    CUDA_SIM_FUNCTION(bool, __hb##name##2, (CUDA_SIM_TWO a, CUDA_SIM_TWO b),                       \
        __h##name(a.x, b.x) && __h##name(a.y, b.y))
#define CUDA_SIM_COMPARISON(name, sign, ofOperator)                                                \
    CUDA_SIM_TEST(name, !__builtin_isunordered(float(a), float(b)) && float(a) sign float(b))      \
    CUDA_SIM_TEST(name##u, __builtin_isunordered(float(a), float(b)) || float(a) sign float(b))    \
    CUDA_SIM_FUNCTION(bool, operator sign, (CUDA_SIM_ONE a, CUDA_SIM_ONE b), __h##ofOperator(a, b))\
    CUDA_SIM_FUNCTION(bool, operator sign, (CUDA_SIM_TWO a, CUDA_SIM_TWO b), __hb##ofOperator##2(a, b))
CUDA_SIM_COMPARISON(eq, ==, eq)
CUDA_SIM_COMPARISON(ne, !=, neu)
CUDA_SIM_COMPARISON(lt, <, lt)
CUDA_SIM_COMPARISON(le, <=, le)
CUDA_SIM_COMPARISON(gt, >, gt)
CUDA_SIM_COMPARISON(ge, >=, ge)

// ---- Operators

#define CUDA_SIM_OPERATOR(Type, sign, function)                                                    \
    CUDA_SIM_FUNCTION(Type, operator sign, (Type a, Type b), function(a, b))                       \
    CUDA_SIM_FUNCTION(Type&, operator sign##=, (Type& a, Type b), a = function(a, b))
#define CUDA_SIM_OPERATORS(Type, add, subtract, multiply, divide, negate, unit)                    \
    CUDA_SIM_OPERATOR(Type, +, add)                                                                \
    CUDA_SIM_OPERATOR(Type, -, subtract)                                                           \
    CUDA_SIM_OPERATOR(Type, *, multiply)                                                           \
    CUDA_SIM_OPERATOR(Type, /, divide)                                                             \
    CUDA_SIM_FUNCTION(Type, operator+, (Type a), a)                                                \
    CUDA_SIM_FUNCTION(Type, operator-, (Type a), negate(a))                                        \
    CUDA_SIM_FUNCTION(Type&, operator++, (Type& a), a += unit)                                     \
    CUDA_SIM_FUNCTION(Type&, operator--, (Type& a), a -= unit)                                     \
    CUDA_SIM_INLINE Type operator++(Type& a, int) { const Type old = a; ++a; return old; }         \
    CUDA_SIM_INLINE Type operator--(Type& a, int) { const Type old = a; --a; return old; }
CUDA_SIM_OPERATORS(CUDA_SIM_ONE, __hadd, __hsub, __hmul, __hdiv, __hneg, CUDA_SIM_ONE(1))
CUDA_SIM_OPERATORS(CUDA_SIM_TWO, __hadd2, __hsub2, __hmul2, __h2div, __hneg2, CUDA_SIM_TWO(1, 1))
// clang-format on

// ---- Shuffles and atomics, on the bits

#ifdef __CUDACC__
#define CUDA_SIM_SHUFFLE(Type, Word, name)                                                    \
    CUDA_SIM_INLINE Type name(unsigned mask, Type value, int operand, int width = warpSize) { \
        const unsigned bits = __builtin_bit_cast(Word, value);                                \
        return __builtin_bit_cast(Type, static_cast<Word>(name(mask, bits, operand, width))); \
    }
#define CUDA_SIM_BETWEEN_THREADS(Type, Word)                                            \
    CUDA_SIM_SHUFFLE(Type, Word, __shfl_sync)                                           \
    CUDA_SIM_SHUFFLE(Type, Word, __shfl_up_sync)                                        \
    CUDA_SIM_SHUFFLE(Type, Word, __shfl_down_sync)                                      \
    CUDA_SIM_SHUFFLE(Type, Word, __shfl_xor_sync)                                       \
    CUDA_SIM_INLINE Type atomicAdd(Type* address, Type value) {                         \
        for (Word guess = 0;;) {                                                        \
            const Type old = __builtin_bit_cast(Type, guess);                           \
            const Word sum = __builtin_bit_cast(Word, old + value);                     \
            const Word found = atomicCAS(reinterpret_cast<Word*>(address), guess, sum); \
            if (found == guess) return old;                                             \
            guess = found;                                                              \
        }                                                                               \
    }
CUDA_SIM_BETWEEN_THREADS(CUDA_SIM_ONE, unsigned short)
CUDA_SIM_BETWEEN_THREADS(CUDA_SIM_TWO, unsigned)
#endif

#undef CUDA_SIM_ONE
#undef CUDA_SIM_TWO
#undef CUDA_SIM_RAW
#undef CUDA_SIM_NAME
#undef CUDA_SIM_FORMAT
