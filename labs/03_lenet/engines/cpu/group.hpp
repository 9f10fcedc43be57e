// One thread's way through the network. It takes a group of samples, one in each lane of a vector,
// forward through every layer and back again, while their values are still in its cache.
//
// The layout is (channel, row, column, lane). A lane is to a vector what a thread is to a warp: all
// do the same thing, each to its own sample, so no layer's shape has to suit the vector's width.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engines/cpu/buffer.hpp"
#include "engines/cpu/shared_network.hpp"
#include "formats/idx.hpp"
#include "network/network.hpp"

namespace lab::lenet::cpu {

class Group {
public:
    // Is shown values before they are overwritten. Index i is the input of layer i.
    using Observer = std::function<void(std::size_t index, const float* values)>;

    explicit Group(SharedNetwork& network);

    // Takes group `number` of the images that `batch` lists.
    void load(const Dataset& data, std::span<const int> batch, int number);
    // Dropout is on only when there is a key for it, as in training.
    void forward(std::optional<std::uint64_t> dropoutKey, const Observer& observe = {});
    // Adds the group's part to the network's gradients.
    void backward(Loss loss, Reach reach = Reach::Parameters, const Observer& observe = {});

    // The group is samples first() to first() + size() - 1 of the batch.
    int first() const { return number_ * lanes_; }
    int size() const { return static_cast<int>(labels_.size()); }
    std::span<const float> probabilities() const;  // size() x classes

private:
    void forwardLayer(std::size_t index);
    void backwardLayer(std::size_t index, bool needsGradInput);
    void dropout(std::size_t index, const float* input, float* output) const;

    SharedNetwork& network_;
    const InstructionSet& simd_;
    const Model& model_;
    int lanes_, classes_;

    // Layer i reads values_[i] and writes values_[i + 1], which may be the same buffer.
    std::vector<Buffer> buffers_;
    std::vector<float*> values_;
    // A layer's gradient is needed only by the layer before it, so two buffers take turns.
    Buffer gradient_, nextGradient_;
    std::vector<float> logits_, probabilities_, gradLogits_;  // sample, class

    int number_ = 0, batch_ = 0;
    std::vector<int> labels_;
    std::optional<std::uint64_t> dropoutKey_;
};

}  // namespace lab::lenet::cpu
