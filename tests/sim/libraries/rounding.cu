// Tries every 16-bit number, and the doubles at and beside the middle of every gap between two.
#include <cuda_bf16.h>
#include <stdio.h>

using cuda_sim::Format;
using cuda_sim::Rounding;

int mistakes = 0;

// `size` lies between the numbers with the bits `below` and `above`.
void expect(Format format, double size, unsigned below, unsigned above, unsigned nearest) {
    const auto gives = [&](double value, Rounding rounding, unsigned bits) {
        if (cuda_sim::narrow(value, format, rounding) == bits || ++mistakes > 10) return;
        printf("%a, in mode %d, should give %04X\n", value, static_cast<int>(rounding), bits);
    };
    gives(size, Rounding::rn, nearest);
    gives(size, Rounding::rz, below);
    gives(size, Rounding::rd, below);
    gives(size, Rounding::ru, above);
    gives(-size, Rounding::rn, 0x8000 | nearest);
    gives(-size, Rounding::rz, 0x8000 | below);
    gives(-size, Rounding::rd, 0x8000 | above);
    gives(-size, Rounding::ru, 0x8000 | below);
}

// The numbers are found by counting up: the gap doubles with each exponent after the first two.
void tryAll(Format format, double smallest, unsigned perExponent, unsigned infinity) {
    double value = 0;
    double gap = smallest;
    for (unsigned bits = 0; bits < infinity; ++bits, value += gap) {
        if (bits % perExponent == 0 && bits > perExponent) gap *= 2;
        mistakes += cuda_sim::widen(bits, format) != value;
        mistakes += cuda_sim::widen(0x8000 | bits, format) != -value;
        const double middle = value + gap / 2;
        expect(format, value, bits, bits, bits);
        expect(format, nextafter(middle, 0), bits, bits + 1, bits);
        expect(format, middle, bits, bits + 1, bits + bits % 2);
        expect(format, nextafter(middle, INFINITY), bits, bits + 1, bits + 1);
    }
    expect(format, 1e300, infinity - 1, infinity, infinity);
    expect(format, INFINITY, infinity, infinity, infinity);
    mistakes += cuda_sim::widen(infinity, format) != INFINITY;
    mistakes += !isnan(cuda_sim::widen(infinity + 1, format));
    mistakes += cuda_sim::narrow(-NAN, format) != 0x7FFF;
}

int main() {
    tryAll(Format::half, 0x1p-24, 1024, 0x7C00);
    tryAll(Format::bfloat16, 0x1p-133, 128, 0x7F80);

    // 7 * 37 = 259 is a tie between 258 and 260, which the least addend breaks.
    const nv_bfloat16 seven = 7, factor = 37, least = 0x1p-100;
    mistakes += __bfloat162float(__hfma(seven, factor, -least)) != 258;
    mistakes += __bfloat162float(__hfma(seven, factor, least)) != 260;
    printf("%d mistakes\n", mistakes);
}
