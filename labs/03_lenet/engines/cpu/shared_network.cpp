#include "engines/cpu/shared_network.hpp"

#include <algorithm>
#include <utility>

#include "network/network.hpp"

namespace lab::lenet::cpu {
namespace {

// Small enough that LeNet has work for 16 threads.
constexpr std::size_t kDenseRowsPerSlice = 12;  // two tiles of a product
constexpr std::size_t kSumsPerSlice = 1024;

}  // namespace

SharedNetwork::SharedNetwork(const InstructionSet& simd, Model model, int capacity)
    : simd_(simd),
      model_(std::move(model)),
      parameters_(model_.parameterCount()),
      learners_(model_.layers.size()) {
    requireIndexable(model_, capacity);
    const int groups = groupsIn(capacity);
    for (std::size_t index = 0; index < model_.layers.size(); ++index) {
        const Layer& layer = model_.layers[index];
        if (!layer.learns()) continue;
        Learner& learner = learners_[index].emplace(Learner{{simd, layer}, {layer.bias, groups}});
        if (layer.kind == Layer::Dense) {
            learner.denseWeights.emplace(simd, layer, groups);
            cutIntoSlices(index, false, kDenseRowsPerSlice * layer.inSize());
        } else {
            learner.filters.emplace(layer.weights, groups);
            cutIntoSlices(index, false, kSumsPerSlice);
        }
        cutIntoSlices(index, true, kSumsPerSlice);
    }
    // Threads take the slices in turn. With the largest first, each gets about the same work.
    std::ranges::stable_sort(slices_, std::greater(), &Slice::count);
}

void SharedNetwork::cutIntoSlices(std::size_t layer, bool ofBias, std::size_t length) {
    const Parameter& tensor = ofBias ? model_.layers[layer].bias : model_.layers[layer].weights;
    for (std::size_t first = 0; first < tensor.size(); first += length) {
        const auto count = static_cast<int>(std::min(length, tensor.size() - first));
        slices_.push_back({layer, ofBias, static_cast<int>(first), count, tensor.offset + first});
    }
}

void SharedNetwork::forward(std::size_t layer, const float* input, float* output) const {
    const float* weights = &parameters_[model_.layers[layer].weights.offset];
    const float* bias = &parameters_[model_.layers[layer].bias.offset];
    learners_[layer]->convolution.forward(weights, bias, input, output);
}

void SharedNetwork::backwardInput(std::size_t layer, const float* gradOutput,
                                  float* gradInput) const {
    const float* weights = &parameters_[model_.layers[layer].weights.offset];
    learners_[layer]->convolution.backwardInput(weights, gradOutput, gradInput);
}

void SharedNetwork::addGradients(std::size_t layer, int group, const float* input,
                                 const float* gradOutput) {
    Learner& learner = *learners_[layer];
    const auto biases = static_cast<int>(model_.layers[layer].bias.size());
    const int outputsPerBias = model_.layers[layer].outSize() / biases;
    simd_.addRowSums(gradOutput, biases, outputsPerBias, learner.bias.open(group));

    if (learner.denseWeights)
        learner.denseWeights->keep(group, input, gradOutput);
    else
        learner.convolution.addWeightGradient(input, gradOutput, learner.filters->open(group));
}

std::span<const float> SharedNetwork::gradient(const Slice& slice, int batch) const {
    thread_local Buffer room;
    const Learner& learner = *learners_[slice.layer];
    if (slice.ofBias || learner.filters) {
        const PartialSums& sums = slice.ofBias ? learner.bias : *learner.filters;
        room.growTo(slice.count);
        sums.finish(groupsIn(batch), slice.first, slice.count, room.data());
    } else {
        const int inputs = model_.layers[slice.layer].inSize();
        const int rows = slice.count / inputs;
        room.growTo(rows * learner.denseWeights->paddedInputs());
        learner.denseWeights->finish(batch, slice.first / inputs, rows, room.data());
    }
    return {room.data(), static_cast<std::size_t>(slice.count)};
}

}  // namespace lab::lenet::cpu
