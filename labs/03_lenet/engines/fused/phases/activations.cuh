// All that tells `tp` from `relu`: the activation and the pooling.
//
// A convolution's outputs never reach memory. The thread that holds the four sums of a pooling
// window turns them into one pooled value and four slopes: how that value moves with each sum.
// Going backward through both layers is then one product, slope x gradient, for either model.
#pragma once

#include "engines/fused/limits.hpp"

namespace lab::lenet::fused {

template <Precision Kind>
struct TanhMean {
    static __device__ float activate(float sum) {
        // With --use_fast_math this is one instruction, and about as precise as TF32.
        if constexpr (Kind == Precision::Tf32) return tanhf(sum);
        // This is five, and right to within a few 1e-7.
        return 1 - __fdividef(2, __expf(2 * sum) + 1);
    }

    static __device__ float slope(float output) { return 1 - output * output; }

    static __device__ float pool(const float (&sums)[4], float (&slopes)[4]) {
        float total = 0;
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const float output = activate(sums[i]);
            slopes[i] = slope(output) / 4;
            total += output;
        }
        return total / 4;
    }
};

struct ReluMax {
    static __device__ float activate(float sum) { return sum < 0 ? 0 : sum; }

    static __device__ float slope(float output) { return output > 0 ? 1 : 0; }

    static __device__ float pool(const float (&sums)[4], float (&slopes)[4]) {
        const float largest = fmaxf(fmaxf(sums[0], sums[1]), fmaxf(sums[2], sums[3]));
        float unclaimed = slope(largest);  // of two equal sums, the first takes the gradient
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            slopes[i] = sums[i] == largest ? unclaimed : 0;
            unclaimed -= slopes[i];
        }
        return activate(largest);
    }
};

}  // namespace lab::lenet::fused
