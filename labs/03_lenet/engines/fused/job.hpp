// What the host hands to the fused kernels. The network's shape is fixed, so it is spelled out as
// types: every size is a constant that the compiler can unroll over.
#pragma once

#include <cstdint>

#include "reference/shapes.hpp"

namespace lab::lenet::fused {

constexpr int kImageSide = 28;
constexpr int kFilterSide = 5;
constexpr int kTaps = kFilterSide * kFilterSide;
constexpr int kChannels = 6;  // out of conv1
constexpr int kMaps = 16;     // out of conv2
constexpr int kFeatures = kMaps * 5 * 5;
constexpr int kHidden1 = 120;
constexpr int kHidden2 = 84;
constexpr int kClasses = 10;
constexpr int kPaddedClasses = 12;  // a whole number of float4

struct alignas(16) ConvParameters {
    float weights1[kChannels][kFilterSide][kFilterSide];
    float bias1[kChannels];
    float weights2[kMaps][kChannels][kFilterSide][kFilterSide];
    float bias2[kMaps];
};

template <int Inputs, int Outputs>
struct alignas(16) DenseParameters {
    float weights[Outputs][Inputs];
    float bias[Outputs];
};

using Fc1 = DenseParameters<kFeatures, kHidden1>;
using Fc2 = DenseParameters<kHidden1, kHidden2>;
using Fc3 = DenseParameters<kHidden2, kClasses>;

// Laid out as the flat array of Model::parameters().
struct Parameters {
    ConvParameters conv;
    Fc1 fc1;
    Fc2 fc2;
    Fc3 fc3;
};

struct Outcome {
    float loss;
    int correct;
};

// What the sample phase leaves behind for the update phase, for each image of the batch: the input
// of each dense layer and the gradient at its output.
struct alignas(32) Record {
    float features[kFeatures];
    float gradHidden1[kHidden1];
    float hidden1[kHidden1];
    float gradHidden2[kHidden2];
    float hidden2[kHidden2];
    float gradLogits[kPaddedClasses];
    Outcome outcome;
};

// When an image is split among blocks, each sends the others its part of fc1's sums.
constexpr int kBlocksPerImage = 4;

struct alignas(8) Message {
    float sum;
    int step;  // tells a new message from an old one
};

struct Mailbox {
    Message from[kBlocksPerImage][kHidden1];
};

struct Tally {
    double lossSum;
    int correct;
};

// Adam's bias corrections need a power, so the host works them out for each step.
struct StepRate {
    float rate;         // for Adam, divided by 1 - beta1^step
    float secondScale;  // 1 / (1 - beta2^step)
};

struct OptimizerSettings {
    bool adam;    // or else SGD
    float beta1;  // SGD's momentum
    float beta2;
    float epsilon;
};

enum class Flavour { TanhMean, ReluMax };

struct TrainingJob {
    const std::uint8_t* pixels;
    const std::uint8_t* labels;
    const int* order;
    int images;  // in `order`
    int batch;
    int steps;
    const StepRate* rates;

    Loss loss;
    OptimizerSettings optimizer;
    Parameters* parameters;
    Parameters* firstMoments;
    Parameters* secondMoments;

    Record* records;                // one for each image of a batch
    ConvParameters* convGradients;  // one for each block
    Mailbox* mailboxes;             // one for each image that can be split, with no step in them
    unsigned* arrivals;             // at the grid barrier, from zero
    Tally* tally;
};

struct InferenceJob {
    const std::uint8_t* pixels;
    int images;
    const Parameters* parameters;
    float* probabilities;  // images x kClasses, in pinned host memory
};

LABS_HOST_DEVICE constexpr int divideUp(int count, int size) { return (count + size - 1) / size; }

}  // namespace lab::lenet::fused
