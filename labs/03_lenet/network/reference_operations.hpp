// The layer operations in host memory, each one the plain loop of common/reference.
#pragma once

#include <algorithm>
#include <cstring>
#include <new>

#include "network/operations.hpp"
#include "reference/layers.hpp"
#include "reference/learning.hpp"

namespace lab::lenet {

template <typename T>
class ReferenceOperations : public Operations<T> {
public:
    std::shared_ptr<void> allocate(std::size_t bytes) override {
        static constexpr std::align_val_t kCacheLine{64};
        return {::operator new(bytes, kCacheLine),
                [](void* memory) { ::operator delete(memory, kCacheLine); }};
    }
    void upload(void* to, const void* host, std::size_t bytes) override {
        std::memcpy(to, host, bytes);
    }
    void download(void* host, const void* from, std::size_t bytes) override {
        std::memcpy(host, from, bytes);
    }
    std::shared_ptr<const void> share(const void* host, std::size_t /*bytes*/) override {
        return {host, [](const void* /*not ours to free*/) {}};
    }

    void gather(ImageBank bank, const int* indices, T* images, int* labels, int batch) override {
        const auto size = static_cast<std::size_t>(bank.imageSize);
        for (int sample = 0; sample < batch; ++sample) {
            const std::uint8_t* pixels = bank.pixels + indices[sample] * size;
            std::transform(pixels, pixels + size, images + sample * size,
                           [](std::uint8_t pixel) { return static_cast<T>(pixel) / 255; });
            labels[sample] = bank.labels[indices[sample]];
        }
    }

    void padForward(const T* input, T* output, PadShape shape) override {
        reference::padForward(input, output, shape);
    }
    void padBackward(const T* gradOutput, T* gradInput, PadShape shape) override {
        reference::padBackward(gradOutput, gradInput, shape);
    }

    void convForward(const T* input, const T* weights, const T* bias, T* output,
                     ConvShape shape) override {
        reference::convForward(input, weights, bias, output, shape);
    }
    void convBackwardWeights(const T* input, const T* gradOutput, T* gradWeights, T* gradBias,
                             ConvShape shape) override {
        reference::convBackwardWeights(input, gradOutput, gradWeights, gradBias, shape);
    }
    void convBackwardInput(const T* weights, const T* gradOutput, T* gradInput,
                           ConvShape shape) override {
        reference::convBackwardInput(weights, gradOutput, gradInput, shape);
    }

    void biasForward(const T* bias, T* data, int batch, int size) override {
        reference::biasForward(bias, data, batch, size);
    }
    void biasBackward(const T* gradOutput, T* gradBias, int batch, int size) override {
        reference::biasBackward(gradOutput, gradBias, batch, size);
    }

    void poolForward(Pooling pooling, const T* input, T* output, PoolShape shape) override {
        reference::poolForward(pooling, input, output, shape);
    }
    void poolBackward(Pooling pooling, const T* input, const T* gradOutput, T* gradInput,
                      PoolShape shape) override {
        reference::poolBackward(pooling, input, gradOutput, gradInput, shape);
    }

    void denseForward(const T* input, const T* weights, const T* bias, T* output,
                      DenseShape shape) override {
        reference::denseForward(input, weights, bias, output, shape);
    }
    void denseBackward(const T* input, const T* weights, const T* gradOutput, T* gradInput,
                       T* gradWeights, T* gradBias, DenseShape shape) override {
        reference::denseBackward(input, weights, gradOutput, gradInput, gradWeights, gradBias,
                                 shape);
    }

    void activationForward(Activation activation, const T* input, T* output, int count) override {
        reference::activationForward(activation, input, output, count);
    }
    void activationBackward(Activation activation, const T* output, const T* gradOutput,
                            T* gradInput, int count) override {
        reference::activationBackward(activation, output, gradOutput, gradInput, count);
    }
    void dropout(DropoutMask mask, const T* input, T* output, int count) override {
        reference::dropout(mask, input, output, count);
    }
    void copy(const T* input, T* output, int count) override { std::copy_n(input, count, output); }

    void softmax(const T* logits, T* probabilities, int batch, int classes) override {
        reference::softmax(logits, probabilities, batch, classes);
    }
    void lossBackward(Loss loss, const T* probabilities, const int* labels, T* gradLogits,
                      int batch, int classes) override {
        reference::lossBackward(loss, probabilities, labels, gradLogits, batch, classes);
    }

    void sgdStep(T* weights, const T* gradients, T* velocity, int count, float rate,
                 float momentum) override {
        reference::sgdStep(weights, gradients, velocity, count, rate, momentum);
    }
    void adamStep(T* weights, const T* gradients, T* m, T* v, int count, AdamStep adam) override {
        reference::adamStep(weights, gradients, m, v, count, adam);
    }
};

// Compiled once, with optimisation, so that they stay fast in code that is built without it.
extern template class ReferenceOperations<float>;
extern template class ReferenceOperations<double>;

}  // namespace lab::lenet
