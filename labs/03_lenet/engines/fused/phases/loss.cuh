// One image's loss, and the gradient of the batch's mean loss with respect to its logits.
#pragma once

#include <cfloat>

#include "engines/fused/job.hpp"

namespace lab::lenet::fused {

__device__ __forceinline__ float lossBackward(Loss loss, const float (&probabilities)[kClasses],
                                              int label, int batch,
                                              float (&gradLogits)[kPaddedClasses]) {
    float errors[kClasses];
    float crossEntropy = 0;
    float squaredError = 0;
    float meanError = 0;  // weighted by the probabilities
#pragma unroll
    for (int i = 0; i < kClasses; ++i) {
        const float target = targetOf<float>(loss, i == label, kClasses);
        // A comparison, since fmaxf would hide the NaN of a run that has diverged.
        crossEntropy -= target * __logf(probabilities[i] < FLT_MIN ? FLT_MIN : probabilities[i]);
        errors[i] = probabilities[i] - target;
        squaredError += errors[i] * errors[i];
        meanError += errors[i] * probabilities[i];
    }

    const bool squared = loss == Loss::SquaredError;
    const float share = __fdividef(1, batch);
#pragma unroll
    for (int i = 0; i < kClasses; ++i)
        gradLogits[i] = share * (squared ? probabilities[i] * (errors[i] - meanError) : errors[i]);
#pragma unroll
    for (int i = kClasses; i < kPaddedClasses; ++i) gradLogits[i] = 0;
    return squared ? squaredError / 2 : crossEntropy;
}

}  // namespace lab::lenet::fused
