// CUDA's rarer arithmetic. Every .cu file reads this header, so most of it is only declared here.
#pragma once

#include <limits.h>
#include <math.h>

#include "threads.hpp"

// ---- Roundings and packed integers

namespace cuda_sim {

// These round in the current mode. A value that is out of range gives the nearest end of the range.
int toInt(double value, int ifNan);
unsigned toUnsigned(double value, unsigned ifNan);
long long toLong(double value);
unsigned long long toUnsignedLong(double value);

}  // namespace cuda_sim

#define CUDA_SIM_ROUNDED(Result, name, parameters, result)                     \
    inline Result name##_rn parameters { return static_cast<Result>(result); } \
    Result name##_rz parameters, name##_ru parameters, name##_rd parameters;
#define CUDA_SIM_PACKED(name, sign, result) \
    unsigned name##2(unsigned, unsigned), name##4(unsigned, unsigned);
#include "intrinsic_table.hpp"
#undef CUDA_SIM_ROUNDED
#undef CUDA_SIM_PACKED

unsigned __vneg2(unsigned), __vnegss2(unsigned), __vabs2(unsigned), __vabsss2(unsigned);
unsigned __vneg4(unsigned), __vnegss4(unsigned), __vabs4(unsigned), __vabsss4(unsigned);
unsigned __vsads2(unsigned, unsigned), __vsadu2(unsigned, unsigned);
unsigned __vsads4(unsigned, unsigned), __vsadu4(unsigned, unsigned);

// ---- Integers

unsigned long long __brevll(unsigned long long bits);
unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors);
unsigned __fns(unsigned bits, unsigned base, int offset);
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift);
long long __mul64hi(long long left, long long right);
unsigned long long __umul64hi(unsigned long long left, unsigned long long right);
int __hadd(int left, int right), __rhadd(int left, int right);
unsigned __uhadd(unsigned left, unsigned right), __urhadd(unsigned left, unsigned right);
unsigned __sad(int left, int right, unsigned sum),
    __usad(unsigned left, unsigned right, unsigned sum);

#define CUDA_SIM_DOT_PRODUCTS(Word, Bytes, Halves)                            \
    Word __dp4a(Word, Word, Word sum), __dp4a(Bytes, Bytes, Word sum);        \
    Word __dp2a_lo(Word, Word, Word sum), __dp2a_lo(Halves, Bytes, Word sum); \
    Word __dp2a_hi(Word, Word, Word sum), __dp2a_hi(Halves, Bytes, Word sum);
CUDA_SIM_DOT_PRODUCTS(int, char4, short2)
CUDA_SIM_DOT_PRODUCTS(unsigned, uchar4, ushort2)
#undef CUDA_SIM_DOT_PRODUCTS

// ---- The words of a double

int __double2hiint(double value), __double2loint(double value);
double __hiloint2double(int high, int low);
inline double __int2double_rn(int value) { return value; }
inline double __uint2double_rn(unsigned value) { return value; }

// ---- Special functions. They are templates, and so give way to a program's or a C library's own.

namespace cuda_sim {

double inverseErf(double x), inverseErfc(double x), scaledErfc(double x);
double sinPi(double x), cosPi(double x);

template <typename Real>
CUDA_SIM_INLINE double lengthOf(int count, const Real* vector) {
    double length = 0;
    for (int index = 0; index < count; ++index) length = hypot(length, 1.0 * vector[index]);
    return length;
}

}  // namespace cuda_sim

#define CUDA_SIM_FUNCTION(Result, name, parameters, ...) \
    template <typename = void>                           \
    CUDA_SIM_INLINE Result name parameters {             \
        return __VA_ARGS__;                              \
    }

// For doubles, and with an f at the end of each name for floats.
#define CUDA_SIM_SPECIAL_FUNCTIONS(Real, f)                                                        \
    CUDA_SIM_FUNCTION(Real, erfinv##f, (Real x), cuda_sim::inverseErf(x))                          \
    CUDA_SIM_FUNCTION(Real, erfcinv##f, (Real x), cuda_sim::inverseErfc(x))                        \
    CUDA_SIM_FUNCTION(Real, erfcx##f, (Real x), cuda_sim::scaledErfc(x))                           \
    CUDA_SIM_FUNCTION(Real, normcdf##f, (Real x), erfc(-x* M_SQRT1_2) / 2)                         \
    CUDA_SIM_FUNCTION(Real, normcdfinv##f, (Real x), 0 - M_SQRT2 * cuda_sim::inverseErfc(2.0 * x)) \
    CUDA_SIM_FUNCTION(Real, sinpi##f, (Real x), cuda_sim::sinPi(x))                                \
    CUDA_SIM_FUNCTION(Real, cospi##f, (Real x), cuda_sim::cosPi(x))                                \
    CUDA_SIM_FUNCTION(void, sincospi##f, (Real x, Real * sine, Real * cosine),                     \
                      void((*sine = cuda_sim::sinPi(x), *cosine = cuda_sim::cosPi(x))))            \
    CUDA_SIM_FUNCTION(Real, rcbrt##f, (Real x), 1 / cbrt(x))                                       \
    CUDA_SIM_FUNCTION(Real, rhypot##f, (Real x, Real y), 1 / hypot(x, y))                          \
    CUDA_SIM_FUNCTION(Real, norm3d##f, (Real x, Real y, Real z), hypot(hypot(x, y), z))            \
    CUDA_SIM_FUNCTION(Real, rnorm3d##f, (Real x, Real y, Real z), 1 / norm3d(x, y, z))             \
    CUDA_SIM_FUNCTION(Real, norm4d##f, (Real x, Real y, Real z, Real w),                           \
                      norm3d(x, y, hypot(z, w)))                                                   \
    CUDA_SIM_FUNCTION(Real, rnorm4d##f, (Real x, Real y, Real z, Real w), 1 / norm4d(x, y, z, w))  \
    CUDA_SIM_FUNCTION(Real, norm##f, (int n, const Real* x), cuda_sim::lengthOf(n, x))             \
    CUDA_SIM_FUNCTION(Real, rnorm##f, (int n, const Real* x), 1 / cuda_sim::lengthOf(n, x))
CUDA_SIM_SPECIAL_FUNCTIONS(double, )
CUDA_SIM_SPECIAL_FUNCTIONS(float, f)
CUDA_SIM_FUNCTION(void, sincospi, (float x, float* sine, float* cosine), sincospif(x, sine, cosine))
#undef CUDA_SIM_SPECIAL_FUNCTIONS
#undef CUDA_SIM_FUNCTION

// ---- Where an address lies, and where the caller runs

unsigned __isShared(const void*address), __isConstant(const void*address);
unsigned __isGlobal(const void* address);

// ---- Across a warp

namespace cuda_sim {

enum class Reduction { sum, least, greatest, bitAnd, bitOr, bitXor };
long long reduce(Reduction reduction, WarpMeeting meeting);

}  // namespace cuda_sim

#define CUDA_SIM_REDUCTION(Value, name, reduction)                                              \
    CUDA_SIM_INLINE Value name(unsigned mask, Value value) {                                    \
        return static_cast<Value>(                                                              \
            cuda_sim::reduce(cuda_sim::Reduction::reduction, cuda_sim::meetWarp(mask, value))); \
    }
CUDA_SIM_REDUCTION(int, __reduce_add_sync, sum)
CUDA_SIM_REDUCTION(int, __reduce_min_sync, least)
CUDA_SIM_REDUCTION(int, __reduce_max_sync, greatest)
CUDA_SIM_REDUCTION(unsigned, __reduce_add_sync, sum)
CUDA_SIM_REDUCTION(unsigned, __reduce_min_sync, least)
CUDA_SIM_REDUCTION(unsigned, __reduce_max_sync, greatest)
CUDA_SIM_REDUCTION(unsigned, __reduce_and_sync, bitAnd)
CUDA_SIM_REDUCTION(unsigned, __reduce_or_sync, bitOr)
CUDA_SIM_REDUCTION(unsigned, __reduce_xor_sync, bitXor)
#undef CUDA_SIM_REDUCTION

template <typename Value>
CUDA_SIM_INLINE unsigned __match_all_sync(unsigned mask, Value value, int* allEqual) {
    const unsigned present = __ballot_sync(mask, 1);
    const bool equal = __match_any_sync(mask, value) == present;
    *allEqual = equal;
    return equal ? present : 0;
}

CUDA_SIM_INLINE int __uni_sync(unsigned mask, int vote) {
    const unsigned yes = __ballot_sync(mask, vote);
    return yes == 0 || yes == __ballot_sync(mask, 1);
}
