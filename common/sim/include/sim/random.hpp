// cuRAND's two common generators. Their states are as large as on a GPU.
#pragma once

#include "../vector_types.h"

namespace cuda_sim {

// Normal numbers are made in pairs, and the second waits here.
struct SpareNormals {
    bool hasFloat;
    bool hasDouble;
    float asFloat;
    double asDouble;
};

}  // namespace cuda_sim

// Marsaglia's xorwow, from "Xorshift RNGs". Subsequences start 2^67 numbers apart.
struct curandStateXORWOW {
    unsigned d;
    unsigned v[5];
    cuda_sim::SpareNormals spare;
    unsigned long long padding;
};

// Philox4x32-10, from "Parallel Random Numbers: As Easy as 1, 2, 3" by Salmon and others. It
// encrypts a counter into four numbers. Subsequences start 2^66 numbers apart.
struct alignas(16) curandStatePhilox4_32_10 {
    unsigned long long counter[2];  // the low half first
    unsigned output[4];
    unsigned key[2];
    unsigned used;  // how much of `output`
    cuda_sim::SpareNormals spare;
};

namespace cuda_sim {

// These are in the library, where they are optimised and unchecked.
template <typename State>
struct Random {
    static State start(unsigned long long seed);
    static void skip(State& state, unsigned long long numbers);
    static void skipSubsequences(State& state, unsigned long long subsequences);

    static unsigned bits(State& state);
    static float uniform(State& state);
    static double uniformDouble(State& state);  // from 32 bits for Philox, and 53 for xorwow
    static double uniform53(State& state);
    static float normal(State& state);
    static double normalDouble(State& state);
    static float2 normalPair(State& state);
    static double2 normalDoublePair(State& state);
};

}  // namespace cuda_sim
