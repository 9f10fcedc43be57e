// The arithmetic that <sim/intrinsics.hpp> declares. It touches no memory, so it needs no checks.
#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <sim/intrinsics.hpp>

namespace sim {
namespace {

// The compiler takes arithmetic to be the same in every mode, so it must be kept from moving it.
template <typename Result, typename Compute>
Result withRounding(int mode, const Compute& compute) {
    const Compute* const volatile hidden = &compute;
    std::fesetround(mode);
    const volatile auto result = static_cast<Result>((*hidden)());
    std::fesetround(FE_TONEAREST);
    return result;
}

template <typename Integer>
Integer toInteger(double value, Integer ifNan) {
    using Range = std::numeric_limits<Integer>;
    if (std::isnan(value)) return ifNan;
    const double whole = std::nearbyint(value);
    if (whole >= std::ldexp(1.0, Range::digits)) return Range::max();
    return whole <= Range::min() ? Range::min() : static_cast<Integer>(whole);
}

// Part `index` of a word whose parts have `bits` bits. It has a sign if `Word` has.
template <typename Word>
int partOf(Word word, int bits, int index) {
    return static_cast<int>(word << (32 - bits * (index + 1)) >> (32 - bits));
}

template <typename Word>
unsigned partByPart(Word left, Word right, int bits, int (*compute)(int, int, int, int)) {
    const int mask = (1 << bits) - 1;
    const int lowest = std::is_signed_v<Word> ? -(1 << (bits - 1)) : 0;
    unsigned word = 0;
    for (int index = 0; index < 32 / bits; ++index) {
        const int part =
            compute(partOf(left, bits, index), partOf(right, bits, index), lowest, lowest + mask);
        word |= static_cast<unsigned>(part & mask) << (bits * index);
    }
    return word;
}

// Each part of `left` times a byte of `right`, from `firstByte` on.
template <typename Word>
Word dotProduct(Word left, int bits, Word right, int firstByte, unsigned sum) {
    for (int index = 0; index < 32 / bits; ++index) {
        sum += partOf(left, bits, index) * partOf(right, 8, firstByte + index);
    }
    return static_cast<Word>(sum);
}

std::uint64_t joined(unsigned low, unsigned high) { return std::uint64_t{high} << 32 | low; }

constexpr long double kPi = 3.14159265358979323846264338327950288L;

long double slopeOfErf(long double x) { return 2 / std::sqrt(kPi) * std::exp(-x * x); }

// Newton's method, from a start so near that each step doubles the right digits.
template <typename Step>
double solve(long double x, Step step) {
    for (int round = 0; round < 6; ++round) x -= step(x);
    return static_cast<double>(x);
}

}  // namespace
}  // namespace sim

// ---- Roundings and packed integers

int cuda_sim::toInt(double value, int ifNan) { return sim::toInteger(value, ifNan); }
unsigned cuda_sim::toUnsigned(double value, unsigned ifNan) { return sim::toInteger(value, ifNan); }
long long cuda_sim::toLong(double value) { return sim::toInteger(value, LLONG_MIN); }
unsigned long long cuda_sim::toUnsignedLong(double value) {
    return sim::toInteger(value, 1ULL << 63);
}

#define SIM_IN_MODE(mode, Result, name, parameters, result)             \
    Result name parameters {                                            \
        return sim::withRounding<Result>(mode, [&] { return result; }); \
    }
#define CUDA_SIM_ROUNDED(Result, name, parameters, result)            \
    SIM_IN_MODE(FE_TOWARDZERO, Result, name##_rz, parameters, result) \
    SIM_IN_MODE(FE_UPWARD, Result, name##_ru, parameters, result)     \
    SIM_IN_MODE(FE_DOWNWARD, Result, name##_rd, parameters, result)
#define SIM_IN_PARTS(bits, name, sign, result)                                             \
    unsigned name(unsigned left, unsigned right) {                                         \
        return sim::partByPart<sign>(left, right, bits,                                    \
                                     [](int x, int y, [[maybe_unused]] int lowest,         \
                                        [[maybe_unused]] int highest) { return result; }); \
    }
#define CUDA_SIM_PACKED(name, sign, result) \
    SIM_IN_PARTS(16, name##2, sign, result) SIM_IN_PARTS(8, name##4, sign, result)
#include <sim/intrinsic_table.hpp>
#undef CUDA_SIM_PACKED
#undef SIM_IN_PARTS
#undef CUDA_SIM_ROUNDED
#undef SIM_IN_MODE

unsigned __vneg2(unsigned word) { return __vsub2(0, word); }
unsigned __vneg4(unsigned word) { return __vsub4(0, word); }
unsigned __vnegss2(unsigned word) { return __vsubss2(0, word); }
unsigned __vnegss4(unsigned word) { return __vsubss4(0, word); }
unsigned __vabs2(unsigned word) { return __vabsdiffs2(word, 0); }
unsigned __vabs4(unsigned word) { return __vabsdiffs4(word, 0); }
unsigned __vabsss2(unsigned word) { return __vmaxs2(word, __vnegss2(word)); }
unsigned __vabsss4(unsigned word) { return __vmaxs4(word, __vnegss4(word)); }

// A dot product with bytes of 1 adds up the parts.
unsigned __vsads2(unsigned x, unsigned y) { return __dp2a_lo(__vabsdiffs2(x, y), 0x0101U, 0U); }
unsigned __vsadu2(unsigned x, unsigned y) { return __dp2a_lo(__vabsdiffu2(x, y), 0x0101U, 0U); }
unsigned __vsads4(unsigned x, unsigned y) { return __dp4a(__vabsdiffs4(x, y), 0x01010101U, 0U); }
unsigned __vsadu4(unsigned x, unsigned y) { return __dp4a(__vabsdiffu4(x, y), 0x01010101U, 0U); }

#define SIM_DOT_PRODUCT(name, Word, Left, Right, firstByte)                                \
    Word name(Word left, Word right, Word sum) {                                           \
        return sim::dotProduct(left, 8 * sizeof(Left::x), right, firstByte, sum);          \
    }                                                                                      \
    Word name(Left left, Right right, Word sum) {                                          \
        return name(__builtin_bit_cast(Word, left), __builtin_bit_cast(Word, right), sum); \
    }
SIM_DOT_PRODUCT(__dp4a, int, char4, char4, 0)
SIM_DOT_PRODUCT(__dp4a, unsigned, uchar4, uchar4, 0)
SIM_DOT_PRODUCT(__dp2a_lo, int, short2, char4, 0)
SIM_DOT_PRODUCT(__dp2a_lo, unsigned, ushort2, uchar4, 0)
SIM_DOT_PRODUCT(__dp2a_hi, int, short2, char4, 2)
SIM_DOT_PRODUCT(__dp2a_hi, unsigned, ushort2, uchar4, 2)
#undef SIM_DOT_PRODUCT

// ---- Integers

unsigned long long __brevll(unsigned long long bits) {
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; ++bit) reversed |= (bits >> bit & 1U) << (63 - bit);
    return reversed;
}

unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    unsigned word = 0;
    for (int byte = 0; byte < 4; ++byte) {
        const unsigned source = selectors >> (4 * byte) & 7U;
        word |= (sim::joined(low, high) >> (8 * source) & 0xFFU) << (8 * byte);
    }
    return word;
}

// The place of the nth set bit, counting up or down from `base`.
unsigned __fns(unsigned bits, unsigned base, int offset) {
    if (offset == 0) return base < 32 && (bits >> base & 1U) != 0 ? base : ~0U;
    const int step = offset > 0 ? 1 : -1;
    for (unsigned bit = base; bit < 32; bit += step) {
        if ((bits >> bit & 1U) != 0) offset -= step;
        if (offset == 0) return bit;
    }
    return ~0U;
}

unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return sim::joined(low, high) << std::min(shift, 32U) >> 32;
}
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return sim::joined(low, high) >> std::min(shift, 32U);
}
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_lc(low, high, shift % 32);
}
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_rc(low, high, shift % 32);
}

long long __mul64hi(long long left, long long right) { return __int128_t{left} * right >> 64; }
unsigned long long __umul64hi(unsigned long long left, unsigned long long right) {
    return __uint128_t{left} * right >> 64;
}

int __hadd(int left, int right) { return static_cast<int>((0LL + left + right) >> 1); }
int __rhadd(int left, int right) { return static_cast<int>((1LL + left + right) >> 1); }
unsigned __uhadd(unsigned left, unsigned right) { return (0LL + left + right) >> 1; }
unsigned __urhadd(unsigned left, unsigned right) { return (1LL + left + right) >> 1; }
unsigned __sad(int left, int right, unsigned sum) { return std::abs(0LL + left - right) + sum; }
unsigned __usad(unsigned left, unsigned right, unsigned sum) {
    return std::abs(0LL + left - right) + sum;
}

// ---- The words of a double

int __double2hiint(double value) { return __builtin_bit_cast(std::int64_t, value) >> 32; }
int __double2loint(double value) {
    return static_cast<int>(__builtin_bit_cast(std::int64_t, value));
}
double __hiloint2double(int high, int low) {
    return __builtin_bit_cast(double, sim::joined(low, high));
}

// ---- Special functions

double cuda_sim::inverseErf(double x) {
    if (std::abs(x) > 0.5) return std::copysign(inverseErfc(1 - std::abs(x)), x);
    return sim::solve(x, [x](long double y) { return (std::erf(y) - x) / sim::slopeOfErf(y); });
}

double cuda_sim::inverseErfc(double x) {
    if (x == 0) return INFINITY;
    if (x > 1.5) return -inverseErfc(2 - x);
    if (x > 0.5) return inverseErf(1 - x);
    // The tail falls so fast that Newton's method needs its logarithm.
    return sim::solve(std::sqrt(-std::log(x)), [x](long double y) {
        return -std::log(std::erfc(y) / x) * std::erfc(y) / sim::slopeOfErf(y);
    });
}

double cuda_sim::scaledErfc(double x) {
    const long double wide = x;
    if (x < 100) return static_cast<double>(std::exp(wide * wide) * std::erfc(wide));
    const long double small = 1 / (2 * wide * wide);  // the start of the asymptotic series
    const long double series = 1 - small * (1 - 3 * small * (1 - 5 * small));
    return static_cast<double>(series / (wide * std::sqrt(sim::kPi)));
}

// The angle is folded into a quarter turn before it meets pi, so that the zeros are exact.
double cuda_sim::sinPi(double x) {
    const long double turn = std::remainder(x, 2);
    const long double folded = std::min(std::abs(turn), 1 - std::abs(turn));
    return std::copysign(static_cast<double>(std::sin(sim::kPi * folded)), folded == 0 ? x : turn);
}

double cuda_sim::cosPi(double x) {
    return static_cast<double>(std::sin(sim::kPi * (0.5L - std::abs(std::remainder(x, 2)))));
}

// ---- Across a warp

long long cuda_sim::reduce(Reduction reduction, WarpMeeting meeting) {
    const auto first = [&](unsigned lanes) {
        return static_cast<long long>(meeting.values[std::countr_zero(lanes)]);
    };
    unsigned lanes = meeting.lanes;
    long long result = first(lanes);
    while ((lanes &= lanes - 1) != 0) {
        const long long value = first(lanes);
        switch (reduction) {
            case Reduction::sum: result += value; break;
            case Reduction::least: result = std::min(result, value); break;
            case Reduction::greatest: result = std::max(result, value); break;
            case Reduction::bitAnd: result &= value; break;
            case Reduction::bitOr: result |= value; break;
            case Reduction::bitXor: result ^= value; break;
        }
    }
    return result;
}
