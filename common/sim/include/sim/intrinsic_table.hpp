// The intrinsics that come in families. Whoever includes this table defines what a row stands for.
// NOLINTBEGIN(misc-definitions-in-headers): only runtime/arithmetic.cpp makes definitions of them

// ---- Each of these has four roundings: to nearest (_rn), to zero (_rz), up (_ru) and down (_rd).

CUDA_SIM_ROUNDED(float, __fadd, (float x, float y), x + y)
CUDA_SIM_ROUNDED(float, __fsub, (float x, float y), x - y)
CUDA_SIM_ROUNDED(float, __fmul, (float x, float y), (x * y))
CUDA_SIM_ROUNDED(float, __fdiv, (float x, float y), x / y)
CUDA_SIM_ROUNDED(float, __frcp, (float x), 1 / x)
CUDA_SIM_ROUNDED(float, __fsqrt, (float x), sqrtf(x))
CUDA_SIM_ROUNDED(float, __fmaf, (float x, float y, float z), fmaf(x, y, z))
CUDA_SIM_ROUNDED(float, __fmaf_ieee, (float x, float y, float z), fmaf(x, y, z))
CUDA_SIM_ROUNDED(double, __dadd, (double x, double y), x + y)
CUDA_SIM_ROUNDED(double, __dsub, (double x, double y), x - y)
CUDA_SIM_ROUNDED(double, __dmul, (double x, double y), (x * y))
CUDA_SIM_ROUNDED(double, __ddiv, (double x, double y), x / y)
CUDA_SIM_ROUNDED(double, __drcp, (double x), 1 / x)
CUDA_SIM_ROUNDED(double, __dsqrt, (double x), sqrt(x))
CUDA_SIM_ROUNDED(double, __fma, (double x, double y, double z), fma(x, y, z))

CUDA_SIM_ROUNDED(float, __double2float, (double x), x)
CUDA_SIM_ROUNDED(float, __int2float, (int x), x)
CUDA_SIM_ROUNDED(float, __uint2float, (unsigned x), x)
CUDA_SIM_ROUNDED(float, __ll2float, (long long x), x)
CUDA_SIM_ROUNDED(float, __ull2float, (unsigned long long x), x)
CUDA_SIM_ROUNDED(double, __ll2double, (long long x), x)
CUDA_SIM_ROUNDED(double, __ull2double, (unsigned long long x), x)

// A NaN becomes 0 in the first two, and a lone top bit in the others.
CUDA_SIM_ROUNDED(int, __float2int, (float x), cuda_sim::toInt(x, 0))
CUDA_SIM_ROUNDED(unsigned, __float2uint, (float x), cuda_sim::toUnsigned(x, 0))
CUDA_SIM_ROUNDED(int, __double2int, (double x), cuda_sim::toInt(x, INT_MIN))
CUDA_SIM_ROUNDED(unsigned, __double2uint, (double x), cuda_sim::toUnsigned(x, 1U << 31))
CUDA_SIM_ROUNDED(long long, __float2ll, (float x), cuda_sim::toLong(x))
CUDA_SIM_ROUNDED(long long, __double2ll, (double x), cuda_sim::toLong(x))
CUDA_SIM_ROUNDED(unsigned long long, __float2ull, (float x), cuda_sim::toUnsignedLong(x))
CUDA_SIM_ROUNDED(unsigned long long, __double2ull, (double x), cuda_sim::toUnsignedLong(x))

// ---- Each of these works on two words part by part: on 2 halves, as __vadd2 does, or on 4 bytes,
// as __vadd4 does. A part holds a number from `lowest` to `highest`.

CUDA_SIM_PACKED(__vadd, unsigned, x + y)
CUDA_SIM_PACKED(__vaddss, signed, std::clamp(x + y, lowest, highest))
CUDA_SIM_PACKED(__vaddus, unsigned, std::clamp(x + y, lowest, highest))
CUDA_SIM_PACKED(__vsub, unsigned, x - y)
CUDA_SIM_PACKED(__vsubss, signed, std::clamp(x - y, lowest, highest))
CUDA_SIM_PACKED(__vsubus, unsigned, std::clamp(x - y, lowest, highest))
CUDA_SIM_PACKED(__vabsdiffs, signed, std::abs(x - y))
CUDA_SIM_PACKED(__vabsdiffu, unsigned, std::abs(x - y))
CUDA_SIM_PACKED(__vavgs, signed, (x + y) / 2 + (x + y) % 2)
CUDA_SIM_PACKED(__vavgu, unsigned, (x + y + 1) / 2)
CUDA_SIM_PACKED(__vhaddu, unsigned, (x + y) / 2)
CUDA_SIM_PACKED(__vmaxs, signed, std::max(x, y))
CUDA_SIM_PACKED(__vmaxu, unsigned, std::max(x, y))
CUDA_SIM_PACKED(__vmins, signed, std::min(x, y))
CUDA_SIM_PACKED(__vminu, unsigned, std::min(x, y))

// Where the comparison holds, __vset gives 1 and __vcmp sets every bit.
#define CUDA_SIM_COMPARISON(name, sign, holds)           \
    CUDA_SIM_PACKED(__vset##name, sign, (holds) ? 1 : 0) \
    CUDA_SIM_PACKED(__vcmp##name, sign, (holds) ? -1 : 0)
CUDA_SIM_COMPARISON(eq, unsigned, x == y)
CUDA_SIM_COMPARISON(ne, unsigned, x != y)
CUDA_SIM_COMPARISON(ges, signed, x >= y)
CUDA_SIM_COMPARISON(geu, unsigned, x >= y)
CUDA_SIM_COMPARISON(gts, signed, x > y)
CUDA_SIM_COMPARISON(gtu, unsigned, x > y)
CUDA_SIM_COMPARISON(les, signed, x <= y)
CUDA_SIM_COMPARISON(leu, unsigned, x <= y)
CUDA_SIM_COMPARISON(lts, signed, x < y)
CUDA_SIM_COMPARISON(ltu, unsigned, x < y)
#undef CUDA_SIM_COMPARISON
// NOLINTEND(misc-definitions-in-headers)
