#include "engines/cpu/convolution.hpp"

#include <algorithm>

namespace lab::lenet::cpu {
namespace {

// A weight's gradient is summed over this many positions at a time. The same values then serve the
// next weight from the L1 cache: 4 filters x 112 positions x 64 bytes are 28 KB.
constexpr int kPositionsPerBand = 112;

ConvShape shapeOf(const Layer& layer) {
    if (layer.kind == Layer::Conv) return layer.convShape(1);
    return {1, layer.inSize(), 1, 1, layer.outSize(), 1};
}

}  // namespace

Convolution::Convolution(const InstructionSet& simd, const Layer& layer)
    : simd_(simd), shape_(shapeOf(layer)), positionBias_(layer.positionBias) {
    const ConvShape s = shape_;
    for (int channel = 0; channel < s.inChannels; ++channel) {
        for (int i = 0; i < s.kernelSize; ++i) {
            for (int j = 0; j < s.kernelSize; ++j) {
                const int pixel = s.inIndex(0, channel, i, j) * simd.lanes;
                forwardTerms_.push_back({s.weightIndex(0, channel, i, j), pixel});
                pixelOfWeight_.push_back(pixel);
            }
        }
    }
    // Row i of a filter joins a row of the input to the row of the output that is i higher.
    for (int i = 0; i < s.kernelSize; ++i)
        for (int filter = 0; filter < s.outChannels; ++filter)
            backwardTerms_.push_back(
                {s.weightIndex(filter, 0, i, 0), s.outIndex(0, filter, -i, 0) * simd.lanes});

    for (int row = 0; row < s.outHeight(); ++row)
        for (int col = 0; col < s.outWidth(); ++col)
            cornerOfOutput_.push_back(s.inIndex(0, 0, row, col) * simd.lanes);
}

// One product gives one row of the output, for all filters.
void Convolution::forward(const float* weights, const float* bias, const float* input,
                          float* output) const {
    const ConvShape s = shape_;
    const int lanes = simd_.lanes;
    if (positionBias_)
        for (int i = 0; i < s.outCount(); ++i) std::fill_n(output + i * lanes, lanes, bias[i]);

    for (int row = 0; row < s.outHeight(); ++row) {
        simd_.multiply({.rows = s.outChannels,
                        .cols = s.outWidth(),
                        .terms = forwardTerms_,
                        .scalars = weights,
                        .scalarStride = s.inChannels * s.kernelSize * s.kernelSize,
                        .vectors = input + row * s.width * lanes,
                        .result = output + row * s.outWidth() * lanes,
                        .resultStride = s.outHeight() * s.outWidth(),
                        .bias = positionBias_ ? nullptr : bias,
                        .accumulates = positionBias_});
    }
}

// One product adds what column j of the filters gives to one row of the input, for all channels.
void Convolution::backwardInput(const float* weights, const float* gradOutput,
                                float* gradInput) const {
    const ConvShape s = shape_;
    const int lanes = simd_.lanes;
    std::fill_n(gradInput, s.inCount() * lanes, 0.0F);

    for (int row = 0; row < s.height; ++row) {
        // Near the top and the bottom, only some rows of a filter ever lie on this row.
        const int first = std::max(row - s.outHeight() + 1, 0);
        const int count = std::min(row + 1, s.kernelSize) - first;
        const auto terms =
            std::span(backwardTerms_).subspan(first * s.outChannels, count * s.outChannels);
        for (int j = 0; j < s.kernelSize; ++j) {
            simd_.multiply({.rows = s.inChannels,
                            .cols = s.outWidth(),
                            .terms = terms,
                            .scalars = weights + j,
                            .scalarStride = s.kernelSize * s.kernelSize,
                            .vectors = gradOutput + row * s.outWidth() * lanes,
                            .result = gradInput + (row * s.width + j) * lanes,
                            .resultStride = s.height * s.width,
                            .accumulates = true});
        }
    }
}

void Convolution::addWeightGradient(const float* input, const float* gradOutput,
                                    float* gradWeights) const {
    const int positions = shape_.outHeight() * shape_.outWidth();
    for (int first = 0; first < positions; first += kPositionsPerBand) {
        const int count = std::min(kPositionsPerBand, positions - first);
        simd_.addDotProducts({.rows = shape_.outChannels,
                              .colOffsets = pixelOfWeight_,
                              .termOffsets = std::span(cornerOfOutput_).subspan(first, count),
                              .left = gradOutput + first * simd_.lanes,
                              .leftStride = positions,
                              .right = input,
                              .result = gradWeights});
    }
}

}  // namespace lab::lenet::cpu
