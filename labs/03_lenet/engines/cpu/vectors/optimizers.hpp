// The optimizers: plain loops, which the compiler turns into vector instructions.
#pragma once

#include "engines/cpu/vectors/prelude.hpp"

namespace lab::lenet::cpu {
namespace {

// The running means of a dead neuron decay into subnormal numbers and stay there, where some
// processors compute a hundred times more slowly.
inline float flushed(float x) { return std::abs(x) < std::numeric_limits<float>::min() ? 0 : x; }

inline void sgdStep(float* weights, const float* gradients, float* velocity, int count, float rate,
                    float momentum) {
#pragma omp simd
    for (int i = 0; i < count; ++i) {
        velocity[i] = flushed(momentum * velocity[i] + gradients[i]);
        weights[i] -= rate * velocity[i];
    }
}

inline void adamStep(float* weights, const float* gradients, float* m, float* v, int count,
                     AdamStep adam) {
    const auto mScale = static_cast<float>(1 / (1 - std::pow(double{adam.beta1}, adam.step)));
    const auto vScale = static_cast<float>(1 / (1 - std::pow(double{adam.beta2}, adam.step)));
#pragma omp simd
    for (int i = 0; i < count; ++i) {
        const float gradient = gradients[i];
        m[i] = flushed(adam.beta1 * m[i] + (1 - adam.beta1) * gradient);
        v[i] = flushed(adam.beta2 * v[i] + (1 - adam.beta2) * gradient * gradient);
        weights[i] -= adam.rate * mScale * m[i] / (std::sqrt(vScale * v[i]) + adam.epsilon);
    }
}

}  // namespace
}  // namespace lab::lenet::cpu
