#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <sim/float16.hpp>

namespace cuda_sim {
namespace {

constexpr unsigned kSignBit = 0x8000;
constexpr unsigned kCanonicalNan = 0x7FFF;  // the only one that a GPU produces

struct Fields {
    explicit Fields(Format format) : fractionBits(static_cast<int>(format)) {}

    int fractionBits;
    unsigned one = 1U << fractionBits;  // the digit before the point
    unsigned infinity = kSignBit - one;
    int lowestExponent = 2 - (1 << (14 - fractionBits));
};

double powerOfTwo(int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

int exponentOf(double size) {
    return static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52U) - 1023;
}

double toWhole(double value, Rounding rounding) {
    switch (rounding) {
        case Rounding::rz: return std::trunc(value);
        case Rounding::rd: return std::floor(value);
        case Rounding::ru: return std::ceil(value);
        default: return std::rint(value);
    }
}

}  // namespace

float widen(unsigned short bits, Format format) {
    const Fields fields(format);
    const unsigned magnitude = bits & ~kSignBit;
    if (magnitude > fields.infinity) return NAN;

    // The subnormal numbers share the lowest exponent, and have no digit before the point.
    const int steps = std::max(static_cast<int>(magnitude >> fields.fractionBits) - 1, 0);
    const unsigned digits = magnitude - steps * fields.one;
    const double size =
        magnitude == fields.infinity
            ? INFINITY
            : digits * powerOfTwo(fields.lowestExponent + steps - fields.fractionBits);
    return static_cast<float>((bits & kSignBit) != 0 ? -size : size);
}

unsigned short narrow(double value, Format format, Rounding rounding) {
    if (std::isnan(value)) return kCanonicalNan;
    const Fields fields(format);
    const unsigned sign = std::signbit(value) ? kSignBit : 0;
    if (std::isinf(value)) return sign | fields.infinity;

    // Digits that round up to 2.0 carry into the exponent, as they should.
    const int exponent = std::max(exponentOf(std::abs(value)), fields.lowestExponent);
    const double digits = toWhole(value * powerOfTwo(fields.fractionBits - exponent), rounding);
    const unsigned magnitude =
        (exponent - fields.lowestExponent) * fields.one + static_cast<unsigned>(std::abs(digits));

    const bool towardsZero =
        rounding == Rounding::rz || rounding == (sign != 0 ? Rounding::ru : Rounding::rd);
    return sign | std::min(magnitude, towardsZero ? fields.infinity - 1 : fields.infinity);
}

// The product is exact, but the sum may be rounded onto a tie of the narrow format. So an inexact
// sum is rounded to an odd last digit, which no tie has. Knuth's TwoSum gives the error.
double multiplyAdd(double left, double right, double addend) {
    const double product = left * right;
    const double sum = product + addend;
    const double added = sum - product;
    const double error = (product - (sum - added)) + (addend - added);
    const bool isOdd = (std::bit_cast<std::uint64_t>(sum) & 1U) != 0;
    if (!std::isfinite(sum) || error == 0 || isOdd) return sum;
    return std::nextafter(sum, error * INFINITY);
}

float larger(float left, float right) {
    if (left != right) return std::fmax(left, right);
    return std::signbit(left) ? right : left;
}

long long toInteger(float value, Rounding rounding, long long lowest, long long highest) {
    if (std::isnan(value)) return 0;
    return static_cast<long long>(std::clamp(toWhole(value, rounding), static_cast<double>(lowest),
                                             static_cast<double>(highest)));
}

}  // namespace cuda_sim
