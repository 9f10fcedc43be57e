// How a parameter's gradient is summed over a batch whose groups were on different threads.
//
// Each group adds its part in the sample phase. The update phase then finishes the sums, a slice of
// the parameters at a time. The order of the additions depends on the shapes alone.
#pragma once

#include <cstddef>
#include <vector>

#include "engines/cpu/buffer.hpp"
#include "engines/cpu/instruction_set.hpp"
#include "network/model.hpp"

namespace lab::lenet::cpu {

// Group g adds to partial sum g % kMostPartialSums, which bounds the memory of a large batch. So
// groups that are that far apart must run in order.
constexpr int kMostPartialSums = 64;

// For filters and biases, which are few: each group sums over its own samples.
class PartialSums {
public:
    PartialSums(const Parameter& parameter, int mostGroups);

    // The floats that this group should add to.
    float* open(int group);
    // Writes the gradient of `count` floats from `first` on.
    void finish(int groups, int first, int count, float* gradient) const;

private:
    std::size_t size_;
    std::vector<Buffer> sums_;
};

// For a dense layer's weights, where partial sums would be large: LeNet's first dense layer has
// 48,000 weights, but only 400 inputs and 120 outputs for each sample. So the groups keep those,
// and the update phase multiplies them.
class OuterProducts {
public:
    OuterProducts(const InstructionSet& simd, const Layer& layer, int mostGroups);

    void keep(int group, const float* input, const float* gradOutput);
    // Writes the gradient of `count` rows of the weights. It needs room for rows of paddedInputs().
    void finish(int batch, int firstRow, int count, float* gradient) const;

    int paddedInputs() const { return vectorsPerRow_ * simd_.lanes; }

private:
    const InstructionSet& simd_;
    int inputs_, outputs_, vectorsPerRow_;
    Buffer inputRows_;         // sample, input: here the lanes run along the inputs
    Buffer gradOutputs_;       // group, output, lane
    std::vector<Term> terms_;  // for each sample
};

}  // namespace lab::lenet::cpu
