// cuRAND for kernels. The integers and the uniform numbers are a GPU's, bit for bit. The normal
// ones differ in their last digits, as a GPU's sine is approximate.
#pragma once
#define CURAND_KERNEL_H_

#include <math.h>

#include "curand.h"
#include "sim/random.hpp"

using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;

// The library works on a copy of the state, so that the checks see one read and one write of it.
#define CUDA_SIM_DRAW(Result, name, State, draw)                  \
    CUDA_SIM_INLINE Result name(State* state) {                   \
        State own = *state;                                       \
        const Result result = cuda_sim::Random<State>::draw(own); \
        *state = own;                                             \
        return result;                                            \
    }
#define CUDA_SIM_SKIP(name, State, skip)                                \
    CUDA_SIM_INLINE void name(unsigned long long count, State* state) { \
        State own = *state;                                             \
        cuda_sim::Random<State>::skip(own, count);                      \
        *state = own;                                                   \
    }
#define CUDA_SIM_GENERATOR(State)                                                                  \
    CUDA_SIM_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,      \
                                     unsigned long long offset, State* state) {                    \
        State own = cuda_sim::Random<State>::start(seed);                                          \
        cuda_sim::Random<State>::skipSubsequences(own, subsequence);                               \
        cuda_sim::Random<State>::skip(own, offset);                                                \
        *state = own;                                                                              \
    }                                                                                              \
    CUDA_SIM_SKIP(skipahead, State, skip)                                                          \
    CUDA_SIM_SKIP(skipahead_sequence, State, skipSubsequences)                                     \
    CUDA_SIM_DRAW(unsigned, curand, State, bits)                                                   \
    CUDA_SIM_DRAW(float, curand_uniform, State, uniform)                                           \
    CUDA_SIM_DRAW(double, curand_uniform_double, State, uniformDouble)                             \
    CUDA_SIM_DRAW(float, curand_normal, State, normal)                                             \
    CUDA_SIM_DRAW(double, curand_normal_double, State, normalDouble)                               \
    CUDA_SIM_DRAW(float2, curand_normal2, State, normalPair)                                       \
    CUDA_SIM_DRAW(double2, curand_normal2_double, State, normalDoublePair)                         \
    CUDA_SIM_INLINE float curand_log_normal(State* state, float mean, float deviation) {           \
        return expf(mean + deviation * curand_normal(state));                                      \
    }                                                                                              \
    CUDA_SIM_INLINE double curand_log_normal_double(State* state, double mean, double deviation) { \
        return exp(mean + deviation * curand_normal_double(state));                                \
    }

CUDA_SIM_GENERATOR(curandStateXORWOW)
CUDA_SIM_GENERATOR(curandStatePhilox4_32_10)

// ---- Several numbers at a time, which only Philox gives. Braces keep the calls in order.

namespace cuda_sim {
CUDA_SIM_DRAW(double, uniform53, curandStatePhilox4_32_10, uniform53)
}

CUDA_SIM_INLINE uint4 curand4(curandStatePhilox4_32_10* state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}

CUDA_SIM_INLINE float4 curand_uniform4(curandStatePhilox4_32_10* state) {
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
            curand_uniform(state)};
}

CUDA_SIM_INLINE double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
    return {cuda_sim::uniform53(state), cuda_sim::uniform53(state)};
}

CUDA_SIM_INLINE double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
    const double2 first = curand_uniform2_double(state);
    const double2 second = curand_uniform2_double(state);
    return {first.x, first.y, second.x, second.y};
}

CUDA_SIM_INLINE float4 curand_normal4(curandStatePhilox4_32_10* state) {
    const float2 first = curand_normal2(state);
    const float2 second = curand_normal2(state);
    return {first.x, first.y, second.x, second.y};
}

CUDA_SIM_INLINE double4 curand_normal4_double(curandStatePhilox4_32_10* state) {
    const double2 first = curand_normal2_double(state);
    const double2 second = curand_normal2_double(state);
    return {first.x, first.y, second.x, second.y};
}

#undef CUDA_SIM_DRAW
#undef CUDA_SIM_SKIP
#undef CUDA_SIM_GENERATOR
