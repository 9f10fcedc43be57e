// What the threads share: the parameters, and the sums from which their gradients are made.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engines/cpu/convolution.hpp"
#include "engines/cpu/gradients.hpp"
#include "network/model.hpp"

namespace lab::lenet::cpu {

// Neighbouring parameters of one tensor: one task of the update phase.
struct Slice {
    std::size_t layer;
    bool ofBias;
    int first, count;    // within the tensor
    std::size_t offset;  // of the first, among all parameters
};

class SharedNetwork {
public:
    // Room for batches of up to `capacity` images. Throws UserError if that is too large to index.
    SharedNetwork(const InstructionSet& simd, Model model, int capacity);

    const InstructionSet& simd() const { return simd_; }
    const Model& model() const { return model_; }
    std::vector<float>& parameters() { return parameters_; }
    int groupsIn(int batch) const { return (batch + simd_.lanes - 1) / simd_.lanes; }

    // The sample phase, for a layer that learns. Different groups may call these at the same time.
    void forward(std::size_t layer, const float* input, float* output) const;
    void backwardInput(std::size_t layer, const float* gradOutput, float* gradInput) const;
    void addGradients(std::size_t layer, int group, const float* input, const float* gradOutput);

    // The update phase. A slice's gradient lasts until the same thread asks for another.
    const std::vector<Slice>& slices() const { return slices_; }
    std::span<const float> gradient(const Slice& slice, int batch) const;

private:
    struct Learner {
        Convolution convolution;
        PartialSums bias;
        std::optional<PartialSums> filters = {};
        std::optional<OuterProducts> denseWeights = {};
    };

    void cutIntoSlices(std::size_t layer, bool ofBias, std::size_t length);

    const InstructionSet& simd_;
    Model model_;
    std::vector<float> parameters_;
    std::vector<std::optional<Learner>> learners_;  // for each layer
    std::vector<Slice> slices_;
};

}  // namespace lab::lenet::cpu
