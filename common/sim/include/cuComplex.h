// Complex numbers, as pairs of floats or doubles.
#pragma once

#include <math.h>

#include "vector_types.h"

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

// For doubles, and with an f at the end of each name for floats.
#define CUDA_SIM_COMPLEX(Complex, Real, f)                                                 \
    inline Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; } \
    inline Real cuCreal##f(Complex z) { return z.x; }                                      \
    inline Real cuCimag##f(Complex z) { return z.y; }                                      \
    inline Real cuCabs##f(Complex z) { return hypot(z.x, z.y); }                           \
    inline Complex cuConj##f(Complex z) { return {z.x, -z.y}; }                            \
    inline Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }      \
    inline Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }      \
    inline Complex cuCmul##f(Complex a, Complex b) {                                       \
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                             \
    }                                                                                      \
    inline Complex cuCfma##f(Complex a, Complex b, Complex sum) {                          \
        return cuCadd##f(cuCmul##f(a, b), sum);                                            \
    }                                                                                      \
    inline Complex cuCdiv##f(Complex a, Complex b) {                                       \
        const Real length = cuCabs##f(b); /* its square could overflow */                  \
        return cuCmul##f({a.x / length, a.y / length}, {b.x / length, -b.y / length});     \
    }
CUDA_SIM_COMPLEX(cuDoubleComplex, double, )
CUDA_SIM_COMPLEX(cuFloatComplex, float, f)
#undef CUDA_SIM_COMPLEX

inline cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
    return {static_cast<float>(z.x), static_cast<float>(z.y)};
}
