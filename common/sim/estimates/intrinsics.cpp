// CUDA's fast intrinsics give the exact results here, under names by which simcc knows them.
#include <cmath>
#include <sim/maths.hpp>

namespace cuda_sim::fast {
float exp(float x) { return std::exp(x); }
float exp10(float x) { return exp10f(x); }
float log(float x) { return std::log(x); }
float log2(float x) { return std::log2(x); }
float log10(float x) { return std::log10(x); }
float sin(float x) { return std::sin(x); }
float cos(float x) { return std::cos(x); }
float tan(float x) { return std::tan(x); }
float tanh(float x) { return std::tanh(x); }
float rsqrt(float x) { return 1 / std::sqrt(x); }
float pow(float x, float y) { return std::pow(x, y); }
float divide(float x, float y) { return x / y; }
unsigned reverseBits(unsigned bits) { return __brev(bits); }
}  // namespace cuda_sim::fast
