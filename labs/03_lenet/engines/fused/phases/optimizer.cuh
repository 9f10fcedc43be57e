// One parameter's step of SGD or Adam. The thread that finishes a gradient applies it at once, so
// no array of gradients ever exists.
#pragma once

#include "engines/fused/job.hpp"

namespace lab::lenet::fused {

// Made before the gradient is summed, so that these loads travel together with the gradient's.
class PendingUpdate {
public:
    static constexpr int kNone = -1;

    PendingUpdate() = default;

    // `index` is into the flat array of parameters, or kNone.
    __device__ PendingUpdate(const TrainingJob& job, int step, int index) : index_(index) {
        if (index == kNone) return;
        rate_ = job.rates[step];
        weight_ = in(job.parameters);
        first_ = in(job.firstMoments);
        second_ = in(job.secondMoments);
    }

    // It works out the step even for kNone. With no branch, those of two cells can overlap.
    __device__ void apply(const TrainingJob& job, float gradient) const {
        const OptimizerSettings& settings = job.optimizer;
        const float share = settings.adam ? 1 - settings.beta1 : 1;
        const float first = settings.beta1 * first_ + share * gradient;
        const float second = settings.beta2 * second_ + (1 - settings.beta2) * gradient * gradient;
        const float direction =
            settings.adam ? first / (sqrtf(second * rate_.secondScale) + settings.epsilon) : first;
        if (index_ == kNone) return;
        if (settings.adam) in(job.secondMoments) = second;
        in(job.firstMoments) = first;
        in(job.parameters) = weight_ - rate_.rate * direction;
    }

private:
    __device__ float& in(Parameters* array) const {
        return reinterpret_cast<float*>(array)[index_];
    }

    int index_ = kNone;
    StepRate rate_ = {};
    float weight_ = 0;
    float first_ = 0;
    float second_ = 0;
};

}  // namespace lab::lenet::fused
