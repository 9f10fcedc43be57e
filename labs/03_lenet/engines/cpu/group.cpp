#include "engines/cpu/group.hpp"

#include <algorithm>
#include <utility>

#include "reference/learning.hpp"

namespace lab::lenet::cpu {
namespace {

// Calls visit(where the row starts without padding, where it starts with it) for each row.
template <typename Visit>
void forEachPaddedRow(PadShape s, Visit visit) {
    for (int plane = 0; plane < s.planes; ++plane)
        for (int row = 0; row < s.height; ++row)
            visit(s.inIndex(plane, row, 0), s.outIndex(plane, row + s.padding, s.padding));
}

}  // namespace

Group::Group(SharedNetwork& network)
    : network_(network),
      simd_(network.simd()),
      model_(network.model()),
      lanes_(simd_.lanes),
      classes_(model_.classes()),
      logits_(elementCount({lanes_, classes_})),
      probabilities_(logits_.size()),
      gradLogits_(logits_.size()) {
    const auto addBuffer = [&](const Shape& shape) {
        const std::size_t floats = elementCount(shape) * lanes_;
        gradient_.growTo(floats);
        nextGradient_.growTo(floats);
        return buffers_.emplace_back(floats).data();
    };
    // The fewer buffers, the more of them stay in the cache. So a layer that works value by value
    // overwrites its input, unless an activation will need that on the way back.
    values_.push_back(addBuffer(model_.input));
    bool isNeededLater = false;
    for (const Layer& layer : model_.layers) {
        const bool isElementwise = layer.kind == Layer::Activate || layer.kind == Layer::Dropout;
        if (layer.kind == Layer::Flatten) {
            values_.push_back(values_.back());
        } else {
            const bool inPlace = isElementwise && !isNeededLater;
            values_.push_back(inPlace ? values_.back() : addBuffer(layer.out));
            isNeededLater = layer.kind == Layer::Activate;
        }
    }
}

void Group::load(const Dataset& data, std::span<const int> batch, int number) {
    number_ = number;
    batch_ = static_cast<int>(batch.size());
    labels_.clear();
    std::vector<const std::uint8_t*> images;
    for (const int image : batch.subspan(first(), std::min(lanes_, batch_ - first()))) {
        images.push_back(&data.pixels[static_cast<std::size_t>(image) * data.imageSize()]);
        labels_.push_back(data.labels[image]);
    }
    images.resize(lanes_, images.front());  // spare lanes repeat an image, and get no gradient
    simd_.interleave(images.data(), values_.front(), data.imageSize());
}

void Group::forward(std::optional<std::uint64_t> dropoutKey, const Observer& observe) {
    dropoutKey_ = dropoutKey;
    if (observe) observe(0, values_.front());
    for (std::size_t index = 0; index < model_.layers.size(); ++index) {
        forwardLayer(index);
        if (observe) observe(index + 1, values_[index + 1]);
    }
    for (int lane = 0; lane < size(); ++lane)
        for (int i = 0; i < classes_; ++i)
            logits_[lane * classes_ + i] = values_.back()[i * lanes_ + lane];
    reference::softmax(logits_.data(), probabilities_.data(), size(), classes_);
}

std::span<const float> Group::probabilities() const {
    return std::span(probabilities_).first(labels_.size() * classes_);
}

void Group::backward(Loss loss, Reach reach, const Observer& observe) {
    // The reference takes the mean over the group, and we want this group's part of the batch's.
    reference::lossBackward(loss, probabilities_.data(), labels_.data(), gradLogits_.data(), size(),
                            classes_);
    const float part = static_cast<float>(size()) / static_cast<float>(batch_);
    std::fill_n(gradient_.data(), classes_ * lanes_, 0.0F);
    for (int lane = 0; lane < size(); ++lane)
        for (int i = 0; i < classes_; ++i)
            gradient_.data()[i * lanes_ + lane] = gradLogits_[lane * classes_ + i] * part;
    if (observe) observe(model_.layers.size(), gradient_.data());

    std::size_t last = 0;
    while (reach == Reach::Parameters && !model_.layers[last].learns()) ++last;
    for (std::size_t index = model_.layers.size(); index-- > last;) {
        backwardLayer(index, index > last || reach == Reach::Input);
        if (observe) observe(index, gradient_.data());
    }
}

void Group::forwardLayer(std::size_t index) {
    const Layer& layer = model_.layers[index];
    const float* input = values_[index];
    float* output = values_[index + 1];

    switch (layer.kind) {
        case Layer::Pad:
            std::fill_n(output, layer.outSize() * lanes_, 0.0F);
            forEachPaddedRow(layer.padShape(1), [&](int plain, int padded) {
                std::copy_n(input + plain * lanes_, layer.in[2] * lanes_, output + padded * lanes_);
            });
            break;
        case Layer::Conv:
        case Layer::Dense: network_.forward(index, input, output); break;
        case Layer::Pool:
            simd_.poolForward(layer.pooling, input, output, layer.poolShape(1));
            break;
        case Layer::Activate:
            simd_.activationForward(layer.activation, input, output, layer.inSize());
            break;
        case Layer::Dropout: dropout(index, input, output); break;
        case Layer::Flatten: break;
    }
}

// Finds the gradient of the layer's output in gradient_, and leaves that of its input there.
void Group::backwardLayer(std::size_t index, bool needsGradInput) {
    const Layer& layer = model_.layers[index];
    const float* input = values_[index];
    float* gradOutput = gradient_.data();
    float* gradInput = nextGradient_.data();

    switch (layer.kind) {
        // These work in place.
        case Layer::Activate:
            return simd_.activationBackward(layer.activation, values_[index + 1], gradOutput,
                                            layer.inSize());
        case Layer::Dropout: return dropout(index, gradOutput, gradOutput);
        case Layer::Flatten: return;

        case Layer::Pad:
            forEachPaddedRow(layer.padShape(1), [&](int plain, int padded) {
                std::copy_n(gradOutput + padded * lanes_, layer.in[2] * lanes_,
                            gradInput + plain * lanes_);
            });
            break;
        case Layer::Conv:
        case Layer::Dense:
            network_.addGradients(index, number_, input, gradOutput);
            if (needsGradInput) network_.backwardInput(index, gradOutput, gradInput);
            break;
        case Layer::Pool:
            simd_.poolBackward(layer.pooling, input, gradOutput, gradInput, layer.poolShape(1));
            break;
    }
    std::swap(gradient_, nextGradient_);
}

void Group::dropout(std::size_t index, const float* input, float* output) const {
    const Layer& layer = model_.layers[index];
    if (dropoutKey_) {
        const DropoutMask mask{layer.dropoutRate, randomBits(*dropoutKey_, index)};
        simd_.dropout(mask, first(), input, output, layer.inSize());
    } else if (output != input) {
        std::copy_n(input, layer.inSize() * lanes_, output);
    }
}

}  // namespace lab::lenet::cpu
