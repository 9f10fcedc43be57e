// A layer with weights, on a group of samples that lie one in each lane.
//
// A dense layer is a convolution too: its image is 1x1, with a channel for each input.
#pragma once

#include <vector>

#include "engines/cpu/instruction_set.hpp"
#include "network/model.hpp"

namespace lab::lenet::cpu {

class Convolution {
public:
    Convolution(const InstructionSet& simd, const Layer& layer);

    void forward(const float* weights, const float* bias, const float* input, float* output) const;
    void backwardInput(const float* weights, const float* gradOutput, float* gradInput) const;
    // Adds what all the lanes contribute.
    void addWeightGradient(const float* input, const float* gradOutput, float* gradWeights) const;

private:
    const InstructionSet& simd_;
    ConvShape shape_;
    bool positionBias_;

    std::vector<Term> forwardTerms_;   // for each weight of a filter
    std::vector<Term> backwardTerms_;  // for each row of a filter, and within that each filter
    std::vector<int> pixelOfWeight_;   // from the corner of a window
    std::vector<int> cornerOfOutput_;  // for each position of the output
};

}  // namespace lab::lenet::cpu
