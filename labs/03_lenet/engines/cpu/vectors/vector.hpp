// The vector types of g++ and clang. Arithmetic on them works lane by lane, as do comparisons and
// `condition ? a : b`. A plain number beside a vector stands for that number in every lane.
#pragma once

#include "engines/cpu/vectors/prelude.hpp"

namespace lab::lenet::cpu {
namespace {

using Vector = float __attribute__((vector_size(kLanes * sizeof(float))));
using IntVector = std::int32_t __attribute__((vector_size(sizeof(Vector))));

inline Vector* asVectors(float* floats) { return reinterpret_cast<Vector*>(floats); }
inline const Vector* asVectors(const float* floats) {
    return reinterpret_cast<const Vector*>(floats);
}

inline Vector broadcast(float value) { return value - Vector{}; }

// Empty assembly, after which the compiler knows only that the vector is in a register.
inline Vector inRegister(Vector vector) {
#ifdef __x86_64__
    asm("" : "+v"(vector));
#endif
    return vector;
}

inline float sumOfLanes(Vector vector) {
    using Float4 = float __attribute__((vector_size(4 * sizeof(float))));
    Float4 parts[kLanes / 4];
    std::memcpy(parts, &vector, sizeof vector);
    Float4 sum = parts[0];
    for (int i = 1; i < kLanes / 4; ++i) sum += parts[i];
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

}  // namespace
}  // namespace lab::lenet::cpu
