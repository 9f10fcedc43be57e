// The mistakes that any gradient invites.
#pragma once

#include "layer_cases.hpp"

namespace lab::check {

// A parameter's gradient: a sum over the batch.
class BatchSum {
public:
    BatchSum(Model& m, Size batch)
        : samples_(samplesOf(m, batch)),
          divisor_(
              m.insteadOf(1, {batch}, "divided-by-batch",
                          "The gradient is divided by the batch. The loss has done that already.")),
          fresh_(m) {}

    double of(const std::function<void(Sum&, int sample)>& addTerms) const {
        Sum sum = fresh_;
        for (int sample = samples_.first; sample < samples_.end; ++sample) addTerms(sum, sample);
        return sum.value() / divisor_;
    }

private:
    static Loop samplesOf(Model& m, Size batch) {
        const Loop all{0, batch}, firstOnly{0, 1}, lastOnly{batch - 1, batch};
        return m.insteadOf(all, {firstOnly, lastOnly}, "samples-not-summed",
                           "Only one sample counts. A parameter serves the whole "
                           "batch, so its gradient sums over all samples.");
    }

    Loop samples_;
    int divisor_;
    Sum fresh_;
};

inline double signOf(Model& m) {
    return m.insteadOf(1, {-1}, "wrong-sign",
                       "The gradient has the wrong sign. It points to a larger loss; the optimizer "
                       "does the subtracting.");
}

}  // namespace lab::check
