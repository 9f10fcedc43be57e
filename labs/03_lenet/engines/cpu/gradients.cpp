#include "engines/cpu/gradients.hpp"

#include <algorithm>
#include <cstring>

namespace lab::lenet::cpu {

PartialSums::PartialSums(const Parameter& parameter, int mostGroups) : size_(parameter.size()) {
    for (int i = 0; i < std::min(mostGroups, kMostPartialSums); ++i) sums_.emplace_back(size_);
}

float* PartialSums::open(int group) {
    float* sums = sums_[group % kMostPartialSums].data();
    if (group < kMostPartialSums) std::fill_n(sums, size_, 0.0F);
    return sums;
}

void PartialSums::finish(int groups, int first, int count, float* gradient) const {
    std::fill_n(gradient, count, 0.0F);
    for (const Buffer& sums : std::span(sums_).first(std::min(groups, kMostPartialSums)))
        for (int i = 0; i < count; ++i) gradient[i] += sums.data()[first + i];
}

OuterProducts::OuterProducts(const InstructionSet& simd, const Layer& layer, int mostGroups)
    : simd_(simd),
      inputs_(layer.inSize()),
      outputs_(layer.outSize()),
      vectorsPerRow_((inputs_ + simd.lanes - 1) / simd.lanes),
      inputRows_(elementCount({mostGroups, simd.lanes, paddedInputs()})),
      gradOutputs_(elementCount({mostGroups, outputs_, simd.lanes})) {
    for (int group = 0, sample = 0; group < mostGroups; ++group)
        for (int lane = 0; lane < simd.lanes; ++lane, ++sample)
            terms_.push_back({group * outputs_ * simd.lanes + lane, sample * paddedInputs()});
}

void OuterProducts::keep(int group, const float* input, const float* gradOutput) {
    const std::ptrdiff_t lanes = simd_.lanes;
    for (int lane = 0; lane < lanes; ++lane) {
        float* row = inputRows_.data() + (group * lanes + lane) * paddedInputs();
        for (int i = 0; i < inputs_; ++i) row[i] = input[i * lanes + lane];
    }
    std::copy_n(gradOutput, outputs_ * lanes, gradOutputs_.data() + group * lanes * outputs_);
}

void OuterProducts::finish(int batch, int firstRow, int count, float* gradient) const {
    simd_.multiply({.rows = count,
                    .cols = vectorsPerRow_,
                    .terms = std::span(terms_).first(batch),
                    .scalars = gradOutputs_.data() + firstRow * simd_.lanes,
                    .scalarStride = simd_.lanes,
                    .vectors = inputRows_.data(),
                    .result = gradient,
                    .resultStride = vectorsPerRow_});
    // The weights' rows have no padding.
    for (int row = 1; row < count; ++row)
        std::memmove(gradient + row * inputs_, gradient + row * paddedInputs(),
                     inputs_ * sizeof(float));
}

}  // namespace lab::lenet::cpu
