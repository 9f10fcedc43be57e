// The layer operations that a network is made of. The reference and the kernels engine each
// implement them; common/reference says what each one computes.
//
// Every pointer is to memory from `allocate`, which for a GPU the host cannot read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "reference/shapes.hpp"

namespace lab::lenet {

// A whole data set, in the engine's memory.
struct ImageBank {
    const std::uint8_t* pixels;
    const std::uint8_t* labels;
    int imageSize;
};

class Memory {
public:
    virtual ~Memory() = default;

    virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
    virtual void upload(void* to, const void* host, std::size_t bytes) = 0;
    virtual void download(void* host, const void* from, std::size_t bytes) = 0;
    // Makes host memory readable by the operations: a copy on a GPU, the memory itself on a CPU.
    virtual std::shared_ptr<const void> share(const void* host, std::size_t bytes) = 0;
};

template <typename T>
class Operations : public Memory {
public:
    // Picks the images that `indices` lists, divided by 255, and their labels.
    virtual void gather(ImageBank bank, const int* indices, T* images, int* labels, int batch) = 0;

    virtual void padForward(const T* input, T* output, PadShape shape) = 0;
    virtual void padBackward(const T* gradOutput, T* gradInput, PadShape shape) = 0;

    virtual void convForward(const T* input, const T* weights, const T* bias, T* output,
                             ConvShape shape) = 0;
    virtual void convBackwardWeights(const T* input, const T* gradOutput, T* gradWeights,
                                     T* gradBias, ConvShape shape) = 0;
    virtual void convBackwardInput(const T* weights, const T* gradOutput, T* gradInput,
                                   ConvShape shape) = 0;

    virtual void biasForward(const T* bias, T* data, int batch, int size) = 0;
    virtual void biasBackward(const T* gradOutput, T* gradBias, int batch, int size) = 0;

    virtual void poolForward(Pooling pooling, const T* input, T* output, PoolShape shape) = 0;
    virtual void poolBackward(Pooling pooling, const T* input, const T* gradOutput, T* gradInput,
                              PoolShape shape) = 0;

    virtual void denseForward(const T* input, const T* weights, const T* bias, T* output,
                              DenseShape shape) = 0;
    virtual void denseBackward(const T* input, const T* weights, const T* gradOutput, T* gradInput,
                               T* gradWeights, T* gradBias, DenseShape shape) = 0;

    virtual void activationForward(Activation activation, const T* input, T* output, int count) = 0;
    virtual void activationBackward(Activation activation, const T* output, const T* gradOutput,
                                    T* gradInput, int count) = 0;
    virtual void dropout(DropoutMask mask, const T* input, T* output, int count) = 0;
    virtual void copy(const T* input, T* output, int count) = 0;

    virtual void softmax(const T* logits, T* probabilities, int batch, int classes) = 0;
    virtual void lossBackward(Loss loss, const T* probabilities, const int* labels, T* gradLogits,
                              int batch, int classes) = 0;

    virtual void sgdStep(T* weights, const T* gradients, T* velocity, int count, float rate,
                         float momentum) = 0;
    virtual void adamStep(T* weights, const T* gradients, T* m, T* v, int count, AdamStep adam) = 0;
};

}  // namespace lab::lenet
