// A model with the memory to run it: forward from images to probabilities, and backward from the
// loss to a gradient for each parameter.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "network/array.hpp"
#include "network/model.hpp"
#include "network/trace.hpp"

namespace lab::lenet {

// Learning needs no gradient for what lies before the first parameters.
enum class Reach { Parameters, Input };

// Throws UserError if a layer's values for a whole batch are too many to index with an int.
void requireIndexable(const Model& model, int batch);

template <typename T>
class Network {
public:
    // Room for batches of up to `capacity` images. Throws UserError if that is too large to index.
    Network(Operations<T>& operations, Model model, int capacity);

    Array<T>& parameters() { return parameters_; }
    const Array<T>& gradients() const { return gradients_; }

    // The caller fills these, then calls forward.
    Array<T>& images() { return values_.front(); }
    Array<int>& labels() { return labels_; }
    const Array<T>& probabilities() const { return probabilities_; }

    // Dropout is on only when there is a key for it, as in training.
    void forward(int batch, std::optional<std::uint64_t> dropoutKey = std::nullopt);
    void backward(Loss loss, Reach reach = Reach::Parameters);

    // What the last forward pass computed, in order: "input", each layer, "probabilities".
    std::vector<BasicTensor<T>> forwardTensors() const;
    // What the last backward pass to Reach::Input computed, in order, each named "<name>.grad".
    std::vector<BasicTensor<T>> backwardTensors() const;

private:
    void forwardLayer(std::size_t index);
    void backwardLayer(std::size_t index, bool needsGradInput);
    void dropout(std::size_t index, const T* input, T* output);
    LayerValues<T> download(const std::vector<Array<T>>& arrays) const;

    Operations<T>& operations_;
    Model model_;
    Array<T> parameters_, gradients_, probabilities_;
    Array<int> labels_;
    // Layer i reads values_[i] and writes values_[i + 1]. gradValues_ holds their gradients.
    std::vector<Array<T>> values_, gradValues_;

    int batch_ = 0;  // of the last forward pass
    std::optional<std::uint64_t> dropoutKey_;
};

}  // namespace lab::lenet
