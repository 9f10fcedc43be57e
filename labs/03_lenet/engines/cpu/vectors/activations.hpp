// Activations and dropout. std::tanh and std::exp take one float at a time, so we have our own.
#pragma once

#include "engines/cpu/vectors/vector.hpp"

namespace lab::lenet::cpu {
namespace {

inline constexpr float kLargestExponent = 87;  // its exponential still fits in a float

// NaN stays NaN. Each is one instruction, but g++ sees that only if the limit is not a constant.
inline Vector atMost(Vector x, float limit) {
    const Vector high = inRegister(broadcast(limit));
    return high < x ? high : x;
}

inline Vector atLeast(Vector x, float limit) {
    const Vector low = inRegister(broadcast(limit));
    return x < low ? low : x;
}

inline Vector clamp(Vector x, float limit) { return atMost(atLeast(x, -limit), limit); }

// exp(x) = scale * (1 + excess)
struct Exponential {
    Vector scale, excess;
};

// With x = n ln 2 + r for a whole n, exp(x) = 2^n exp(r), and r is small enough for a short series.
inline Exponential exponential(Vector x) {
    constexpr float kRounder = 0x1.8p23F;    // adding it leaves a whole number in the low bits
    constexpr float kLn2High = 0x1.62ep-1F;  // so short that its product with n is exact
    constexpr auto kLn2Low = static_cast<float>(std::numbers::ln2 - kLn2High);
    constexpr int kExponentBias = 127, kFractionBits = 23;  // of a float

    x = clamp(x, kLargestExponent);
    const Vector rounded = x * std::numbers::log2e_v<float> + kRounder;
    const Vector n = rounded - kRounder;
    const Vector r = x - n * kLn2High - n * kLn2Low;
    const Vector tail = 1 / 24.0F + r * (1 / 120.0F + r * (1 / 720.0F + r * (1 / 5040.0F)));
    const IntVector powerOfTwo = (reinterpret_cast<IntVector>(rounded) + kExponentBias)
                                 << kFractionBits;
    return {reinterpret_cast<Vector>(powerOfTwo), r + r * r * (0.5F + r * (1 / 6.0F + r * tail))};
}

// x P(x^2) / Q(x^2), which takes half the work of going through exp. The coefficients make the
// largest relative error up to x = 9.1 as small as can be, and beyond that tanh rounds to 1.
inline Vector hyperbolicTangent(Vector x) {
    const Vector s = atMost(x * x, 100);  // past 9.1 squared, and far from overflowing
    const Vector p =
        1 + s * (0.133775011F + s * (3.49129201e-3F + s * (2.05341184e-5F + s * 1.32429019e-8F)));
    const Vector q =
        1 + s * (0.46710822F + s * (2.58609205e-2F + s * (3.27842339e-4F + s * 7.73248019e-7F)));
    return clamp(x * p / q, 1);
}

inline Vector sigmoid(Vector x) {
    const auto [scale, excess] = exponential(-x);
    return x < -kLargestExponent ? Vector{} : 1 / (1 + scale * (1 + excess));
}

inline void activationForward(Activation activation, const float* input, float* output, int count) {
    const auto apply = [=](auto function) {
        for (int i = 0; i < count; ++i) asVectors(output)[i] = function(asVectors(input)[i]);
    };
    const float slope = activation.slope;
    switch (activation.kind) {
        case Activation::Identity: return apply([=](Vector x) { return x; });
        case Activation::Tanh: return apply([=](Vector x) { return hyperbolicTangent(x); });
        case Activation::Sigmoid: return apply([=](Vector x) { return sigmoid(x); });
        case Activation::Relu: return apply([=](Vector x) { return x < 0 ? Vector{} : x; });
        case Activation::LeakyRelu: return apply([=](Vector x) { return x < 0 ? slope * x : x; });
    }
}

// Turns the gradient of the output into that of the input, in place.
inline void activationBackward(Activation activation, const float* output, float* gradient,
                               int count) {
    const auto apply = [=](auto slopeAt) {
        for (int i = 0; i < count; ++i) asVectors(gradient)[i] *= slopeAt(asVectors(output)[i]);
    };
    const Vector one = broadcast(1);
    const Vector below = broadcast(activation.kind == Activation::Relu ? 0 : activation.slope);
    switch (activation.kind) {
        case Activation::Identity: return;
        case Activation::Tanh: return apply([=](Vector y) { return one - y * y; });
        case Activation::Sigmoid: return apply([=](Vector y) { return y * (one - y); });
        case Activation::Relu:
        case Activation::LeakyRelu: return apply([=](Vector y) { return y > 0 ? one : below; });
    }
}

// The mask numbers the values as the other engines do, sample after sample through the batch.
inline void dropout(DropoutMask mask, int first, const float* input, float* output, int count) {
    for (int i = 0; i < count; ++i) {
        Vector draws{};
        for (int lane = 0; lane < kLanes; ++lane)
            draws[lane] = randomFraction(mask.key, std::int64_t{first + lane} * count + i);
        asVectors(output)[i] = draws < mask.rate ? Vector{} : asVectors(input)[i] / (1 - mask.rate);
    }
}

}  // namespace
}  // namespace lab::lenet::cpu
