#include "network/network.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/error.hpp"

namespace lab::lenet {

void requireIndexable(const Model& model, int batch) {
    const auto require = [&](const Shape& shape) {
        if (batch * elementCount(shape) > std::numeric_limits<int>::max() / 2)
            throw UserError("a batch of {} times {} is too large; lower --batch", batch,
                            toString(shape));
    };
    require(model.input);
    for (const Layer& layer : model.layers) require(layer.out);
}

template <typename T>
Network<T>::Network(Operations<T>& operations, Model model, int capacity)
    : operations_(operations),
      model_(std::move(model)),
      parameters_(operations, model_.parameterCount()),
      gradients_(operations, model_.parameterCount()),
      labels_(operations, capacity) {
    requireIndexable(model_, capacity);
    const auto arrayFor = [&](const Shape& shape) {
        return Array<T>(operations, capacity * elementCount(shape));
    };
    for (std::vector<Array<T>>* arrays : {&values_, &gradValues_}) {
        arrays->push_back(arrayFor(model_.input));
        for (const Layer& layer : model_.layers) {
            // Flattening moves nothing: it is the same memory under another shape.
            arrays->push_back(layer.kind == Layer::Flatten ? arrays->back() : arrayFor(layer.out));
        }
    }
    probabilities_ = arrayFor({model_.classes()});
}

template <typename T>
void Network<T>::forward(int batch, std::optional<std::uint64_t> dropoutKey) {
    batch_ = batch;
    dropoutKey_ = dropoutKey;
    for (std::size_t index = 0; index < model_.layers.size(); ++index) forwardLayer(index);
    operations_.softmax(values_.back().data(), probabilities_.data(), batch, model_.classes());
}

template <typename T>
void Network<T>::backward(Loss loss, Reach reach) {
    operations_.lossBackward(loss, probabilities_.data(), labels_.data(), gradValues_.back().data(),
                             batch_, model_.classes());
    std::size_t first = 0;
    while (reach == Reach::Parameters && !model_.layers[first].learns()) ++first;
    for (std::size_t index = model_.layers.size(); index-- > first;)
        backwardLayer(index, index > first || reach == Reach::Input);
}

template <typename T>
void Network<T>::forwardLayer(std::size_t index) {
    const Layer& layer = model_.layers[index];
    const T* input = values_[index].data();
    T* output = values_[index + 1].data();
    const T* weights = parameters_.data() + layer.weights.offset;
    const T* bias = parameters_.data() + layer.bias.offset;

    switch (layer.kind) {
        case Layer::Pad: operations_.padForward(input, output, layer.padShape(batch_)); break;
        case Layer::Conv:
            operations_.convForward(input, weights, layer.positionBias ? nullptr : bias, output,
                                    layer.convShape(batch_));
            if (layer.positionBias) operations_.biasForward(bias, output, batch_, layer.outSize());
            break;
        case Layer::Pool:
            operations_.poolForward(layer.pooling, input, output, layer.poolShape(batch_));
            break;
        case Layer::Dense:
            operations_.denseForward(input, weights, bias, output, layer.denseShape(batch_));
            break;
        case Layer::Activate:
            operations_.activationForward(layer.activation, input, output, batch_ * layer.inSize());
            break;
        case Layer::Dropout: dropout(index, input, output); break;
        case Layer::Flatten: break;
    }
}

template <typename T>
void Network<T>::backwardLayer(std::size_t index, bool needsGradInput) {
    const Layer& layer = model_.layers[index];
    const T* input = values_[index].data();
    const T* output = values_[index + 1].data();
    const T* weights = parameters_.data() + layer.weights.offset;
    const T* gradOutput = gradValues_[index + 1].data();
    T* gradInput = gradValues_[index].data();
    T* gradWeights = gradients_.data() + layer.weights.offset;
    T* gradBias = gradients_.data() + layer.bias.offset;

    switch (layer.kind) {
        case Layer::Pad:
            operations_.padBackward(gradOutput, gradInput, layer.padShape(batch_));
            break;
        case Layer::Conv:
            operations_.convBackwardWeights(input, gradOutput, gradWeights,
                                            layer.positionBias ? nullptr : gradBias,
                                            layer.convShape(batch_));
            if (layer.positionBias)
                operations_.biasBackward(gradOutput, gradBias, batch_, layer.outSize());
            if (needsGradInput)
                operations_.convBackwardInput(weights, gradOutput, gradInput,
                                              layer.convShape(batch_));
            break;
        case Layer::Pool:
            operations_.poolBackward(layer.pooling, input, gradOutput, gradInput,
                                     layer.poolShape(batch_));
            break;
        case Layer::Dense:
            operations_.denseBackward(input, weights, gradOutput, gradInput, gradWeights, gradBias,
                                      layer.denseShape(batch_));
            break;
        case Layer::Activate:
            operations_.activationBackward(layer.activation, output, gradOutput, gradInput,
                                           batch_ * layer.inSize());
            break;
        case Layer::Dropout: dropout(index, gradOutput, gradInput); break;
        case Layer::Flatten: break;
    }
}

template <typename T>
void Network<T>::dropout(std::size_t index, const T* input, T* output) {
    const Layer& layer = model_.layers[index];
    const int count = batch_ * layer.inSize();
    if (!dropoutKey_) return operations_.copy(input, output, count);
    operations_.dropout({layer.dropoutRate, randomBits(*dropoutKey_, index)}, input, output, count);
}

template <typename T>
LayerValues<T> Network<T>::download(const std::vector<Array<T>>& arrays) const {
    LayerValues<T> values{arrays.front().download(batch_ * elementCount(model_.input))};
    for (std::size_t index = 0; index < model_.layers.size(); ++index)
        values.push_back(arrays[index + 1].download(batch_ * model_.layers[index].outSize()));
    return values;
}

template <typename T>
std::vector<BasicTensor<T>> Network<T>::forwardTensors() const {
    return nameForward(model_, batch_, download(values_),
                       probabilities_.download(batch_ * model_.classes()));
}

template <typename T>
std::vector<BasicTensor<T>> Network<T>::backwardTensors() const {
    return nameBackward(model_, batch_, download(gradValues_), gradients_.download());
}

template class Network<float>;
template class Network<double>;

}  // namespace lab::lenet
