// Every value of one pass through a network, under the names that --print and compare use.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "network/model.hpp"

namespace lab::lenet {

template <typename T>
struct Trace {
    std::vector<BasicTensor<T>> forward;
    std::vector<BasicTensor<T>> backward;
    std::optional<std::string> missing;  // the exercise for want of which `backward` is empty
};

// For a whole batch: the images, then the output of each layer. Or the gradients of those.
template <typename T>
using LayerValues = std::vector<std::vector<T>>;

template <typename T>
BasicTensor<T> tensorAt(const Model& model, int batch, LayerValues<T>& values, std::size_t index) {
    Shape shape = index == 0 ? model.input : model.layers[index - 1].out;
    shape.insert(shape.begin(), batch);
    return {index == 0 ? "input" : model.layers[index - 1].name, shape, std::move(values[index])};
}

// In order: "input", each layer, "probabilities".
template <typename T>
std::vector<BasicTensor<T>> nameForward(const Model& model, int batch, LayerValues<T> values,
                                        std::vector<T> probabilities) {
    std::vector<BasicTensor<T>> tensors;
    for (std::size_t index = 0; index < values.size(); ++index)
        tensors.push_back(tensorAt(model, batch, values, index));
    tensors.emplace_back("probabilities", Shape{batch, model.classes()}, std::move(probabilities));
    return tensors;
}

// In the order of the backward pass, each named "<name>.grad".
template <typename T>
std::vector<BasicTensor<T>> nameBackward(const Model& model, int batch, LayerValues<T> gradValues,
                                         const std::vector<T>& gradParameters) {
    std::vector<BasicTensor<T>> parameters = splitParameters(model, gradParameters);
    std::vector<BasicTensor<T>> tensors;
    for (std::size_t index = gradValues.size(); index-- > 0;) {
        tensors.push_back(tensorAt(model, batch, gradValues, index));
        if (index == 0 || !model.layers[index - 1].learns()) continue;
        std::move(parameters.end() - 2, parameters.end(), std::back_inserter(tensors));
        parameters.resize(parameters.size() - 2);
    }
    for (BasicTensor<T>& tensor : tensors) tensor.name += ".grad";
    return tensors;
}

}  // namespace lab::lenet
