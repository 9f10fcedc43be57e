// The two 16-bit floating-point formats. Arithmetic is done in a wider type, and rounded once.
#pragma once

namespace cuda_sim {

// The value is the number of bits after the point. The sign and the exponent have the rest.
enum class Format { half = 10, bfloat16 = 7 };

// As CUDA's names end: to the nearest, towards zero, down and up.
enum class Rounding { rn, rz, rd, ru };

float widen(unsigned short bits, Format format);
unsigned short narrow(double value, Format format, Rounding rounding = Rounding::rn);

// left * right + addend, in a form that narrow() rounds as it would the exact result.
double multiplyAdd(double left, double right, double addend);

// As fmaxf, except that 0 is larger than -0.
float larger(float left, float right);

// A value outside the range gives its nearer end, and a NaN gives 0.
long long toInteger(float value, Rounding rounding, long long lowest, long long highest);

}  // namespace cuda_sim
