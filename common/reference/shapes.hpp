// The sizes and options of each layer operation. Activations are laid out as
// (batch, channel, row, column), conv weights as (out, in, row, column) and dense weights as
// (out, in).
#pragma once

#include <cmath>
#include <cstdint>

#include "core/hash.hpp"

namespace lab {

// `planes` images of height x width, each gaining `padding` zeros on all four sides.
struct PadShape {
    int planes, height, width, padding;

    LABS_HOST_DEVICE int outHeight() const { return height + 2 * padding; }
    LABS_HOST_DEVICE int outWidth() const { return width + 2 * padding; }
    LABS_HOST_DEVICE int inCount() const { return planes * height * width; }
    LABS_HOST_DEVICE int outCount() const { return planes * outHeight() * outWidth(); }
    int inIndex(int plane, int row, int col) const { return (plane * height + row) * width + col; }
    int outIndex(int plane, int row, int col) const {
        return (plane * outHeight() + row) * outWidth() + col;
    }
};

// Stride 1 and no padding.
struct ConvShape {
    int batch, inChannels, height, width, outChannels, kernelSize;

    LABS_HOST_DEVICE int outHeight() const { return height - kernelSize + 1; }
    LABS_HOST_DEVICE int outWidth() const { return width - kernelSize + 1; }
    LABS_HOST_DEVICE int inCount() const { return batch * inChannels * height * width; }
    LABS_HOST_DEVICE int outCount() const { return batch * outChannels * outHeight() * outWidth(); }
    LABS_HOST_DEVICE int weightCount() const {
        return outChannels * inChannels * kernelSize * kernelSize;
    }
    int inIndex(int sample, int channel, int row, int col) const {
        return ((sample * inChannels + channel) * height + row) * width + col;
    }
    int outIndex(int sample, int filter, int row, int col) const {
        return ((sample * outChannels + filter) * outHeight() + row) * outWidth() + col;
    }
    int weightIndex(int filter, int channel, int row, int col) const {
        return ((filter * inChannels + channel) * kernelSize + row) * kernelSize + col;
    }
};

enum class Pooling { Mean, Max };

// Windows do not overlap, and rows or columns left over are dropped.
struct PoolShape {
    int planes, height, width, window;

    LABS_HOST_DEVICE int outHeight() const { return height / window; }
    LABS_HOST_DEVICE int outWidth() const { return width / window; }
    LABS_HOST_DEVICE int inCount() const { return planes * height * width; }
    LABS_HOST_DEVICE int outCount() const { return planes * outHeight() * outWidth(); }
    int inIndex(int plane, int row, int col) const { return (plane * height + row) * width + col; }
    int outIndex(int plane, int row, int col) const {
        return (plane * outHeight() + row) * outWidth() + col;
    }
};

struct DenseShape {
    int batch, inputs, outputs;
};

struct Activation {
    enum Kind { Identity, Tanh, Sigmoid, Relu, LeakyRelu };
    Kind kind = Identity;
    float slope = 0.01F;  // of the leaky ReLU, below zero

    template <typename T>
    LABS_HOST_DEVICE T at(T x) const {
        switch (kind) {
            case Tanh: return std::tanh(x);
            case Sigmoid: return 1 / (1 + std::exp(-x));
            case Relu: return x < 0 ? 0 : x;
            case LeakyRelu: return x < 0 ? slope * x : x;
            default: return x;
        }
    }

    // Each of these slopes can be read off the output, so going backward needs no input.
    template <typename T>
    LABS_HOST_DEVICE T slopeAtOutput(T y) const {
        switch (kind) {
            case Tanh: return 1 - y * y;
            case Sigmoid: return y * (1 - y);
            case Relu: return y > 0 ? 1 : 0;
            case LeakyRelu: return y > 0 ? 1 : slope;
            default: return 1;
        }
    }
};

// Zeroes a random share of the elements, and scales up the rest so that their mean is unchanged.
struct DropoutMask {
    float rate;
    std::uint64_t key;

    template <typename T>
    LABS_HOST_DEVICE T apply(int index, T value) const {
        return randomFraction(key, index) < rate ? 0 : value / (1 - rate);
    }
};

enum class Loss { CrossEntropy, SquaredError, SmoothedCrossEntropy };

// The probability that a loss wants for one class: 1 for the label, and 0 for the others. Label
// smoothing spreads a tenth of that over all classes, so a network gains nothing by being too sure.
template <typename T>
LABS_HOST_DEVICE T targetOf(Loss loss, bool isLabel, int classes) {
    const T spread = loss == Loss::SmoothedCrossEntropy ? T(0.1) : 0;
    return (isLabel ? 1 - spread : 0) + spread / classes;
}

struct AdamStep {
    float rate, beta1, beta2, epsilon;
    int step;  // 1 for the first
};

}  // namespace lab
