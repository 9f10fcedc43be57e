// Every layer as plain CPU loops: the definition that kernels are held to.
//
// Read T as float. `template <typename T>` lets the checks run the same loops with double.
//
// A backward function takes `gradOutput`, the gradient of the loss with respect to the layer's
// output, and overwrites the gradients that it is given room for.
#pragma once

#include <cmath>

#include "reference/shapes.hpp"

namespace lab::reference {

template <typename T>
void padForward(const T* input, T* output, PadShape s) {
    for (int i = 0; i < s.outCount(); ++i) output[i] = 0;
    for (int plane = 0; plane < s.planes; ++plane)
        for (int row = 0; row < s.height; ++row)
            for (int col = 0; col < s.width; ++col)
                output[s.outIndex(plane, row + s.padding, col + s.padding)] =
                    input[s.inIndex(plane, row, col)];
}

template <typename T>
void padBackward(const T* gradOutput, T* gradInput, PadShape s) {
    for (int plane = 0; plane < s.planes; ++plane)
        for (int row = 0; row < s.height; ++row)
            for (int col = 0; col < s.width; ++col)
                gradInput[s.inIndex(plane, row, col)] =
                    gradOutput[s.outIndex(plane, row + s.padding, col + s.padding)];
}

// Cross-correlation, summed over the input channels. `bias` is one for each filter, or null.
template <typename T>
void convForward(const T* input, const T* weights, const T* bias, T* output, ConvShape s) {
    for (int sample = 0; sample < s.batch; ++sample)
        for (int filter = 0; filter < s.outChannels; ++filter)
            for (int row = 0; row < s.outHeight(); ++row)
                for (int col = 0; col < s.outWidth(); ++col) {
                    T sum = bias ? bias[filter] : 0;
                    for (int channel = 0; channel < s.inChannels; ++channel)
                        for (int i = 0; i < s.kernelSize; ++i)
                            for (int j = 0; j < s.kernelSize; ++j)
                                sum += input[s.inIndex(sample, channel, row + i, col + j)] *
                                       weights[s.weightIndex(filter, channel, i, j)];
                    output[s.outIndex(sample, filter, row, col)] = sum;
                }
}

// Both backward passes walk the same products as convForward. `gradBias` may be null.
template <typename T>
void convBackwardWeights(const T* input, const T* gradOutput, T* gradWeights, T* gradBias,
                         ConvShape s) {
    for (int i = 0; i < s.weightCount(); ++i) gradWeights[i] = 0;
    if (gradBias)
        for (int filter = 0; filter < s.outChannels; ++filter) gradBias[filter] = 0;
    for (int sample = 0; sample < s.batch; ++sample)
        for (int filter = 0; filter < s.outChannels; ++filter)
            for (int row = 0; row < s.outHeight(); ++row)
                for (int col = 0; col < s.outWidth(); ++col) {
                    const T gradient = gradOutput[s.outIndex(sample, filter, row, col)];
                    if (gradBias) gradBias[filter] += gradient;
                    for (int channel = 0; channel < s.inChannels; ++channel)
                        for (int i = 0; i < s.kernelSize; ++i)
                            for (int j = 0; j < s.kernelSize; ++j)
                                gradWeights[s.weightIndex(filter, channel, i, j)] +=
                                    gradient * input[s.inIndex(sample, channel, row + i, col + j)];
                }
}

template <typename T>
void convBackwardInput(const T* weights, const T* gradOutput, T* gradInput, ConvShape s) {
    for (int i = 0; i < s.inCount(); ++i) gradInput[i] = 0;
    for (int sample = 0; sample < s.batch; ++sample)
        for (int filter = 0; filter < s.outChannels; ++filter)
            for (int row = 0; row < s.outHeight(); ++row)
                for (int col = 0; col < s.outWidth(); ++col) {
                    const T gradient = gradOutput[s.outIndex(sample, filter, row, col)];
                    for (int channel = 0; channel < s.inChannels; ++channel)
                        for (int i = 0; i < s.kernelSize; ++i)
                            for (int j = 0; j < s.kernelSize; ++j)
                                gradInput[s.inIndex(sample, channel, row + i, col + j)] +=
                                    gradient * weights[s.weightIndex(filter, channel, i, j)];
                }
}

// A bias for each of a sample's `size` values, added in place.
template <typename T>
void biasForward(const T* bias, T* data, int batch, int size) {
    for (int sample = 0; sample < batch; ++sample)
        for (int i = 0; i < size; ++i) data[sample * size + i] += bias[i];
}

template <typename T>
void biasBackward(const T* gradOutput, T* gradBias, int batch, int size) {
    for (int i = 0; i < size; ++i) gradBias[i] = 0;
    for (int sample = 0; sample < batch; ++sample)
        for (int i = 0; i < size; ++i) gradBias[i] += gradOutput[sample * size + i];
}

// The index of the largest pixel in the window that starts at `corner`. Of two equal ones it is the
// first, and NaN counts as largest.
template <typename T>
int largestInWindow(const T* input, int corner, PoolShape s) {
    int largest = corner;
    for (int i = 0; i < s.window; ++i)
        for (int j = 0; j < s.window; ++j) {
            const int pixel = corner + i * s.width + j;
            if (input[pixel] > input[largest] || std::isnan(input[pixel])) largest = pixel;
        }
    return largest;
}

template <typename T>
void poolForward(Pooling pooling, const T* input, T* output, PoolShape s) {
    for (int plane = 0; plane < s.planes; ++plane)
        for (int row = 0; row < s.outHeight(); ++row)
            for (int col = 0; col < s.outWidth(); ++col) {
                const int corner = s.inIndex(plane, row * s.window, col * s.window);
                const int out = s.outIndex(plane, row, col);
                if (pooling == Pooling::Max) {
                    output[out] = input[largestInWindow(input, corner, s)];
                } else {
                    T sum = 0;
                    for (int i = 0; i < s.window; ++i)
                        for (int j = 0; j < s.window; ++j) sum += input[corner + i * s.width + j];
                    output[out] = sum / (s.window * s.window);
                }
            }
}

// Mean pooling's gradient does not read `input`.
template <typename T>
void poolBackward(Pooling pooling, const T* input, const T* gradOutput, T* gradInput, PoolShape s) {
    for (int i = 0; i < s.inCount(); ++i) gradInput[i] = 0;
    for (int plane = 0; plane < s.planes; ++plane)
        for (int row = 0; row < s.outHeight(); ++row)
            for (int col = 0; col < s.outWidth(); ++col) {
                const int corner = s.inIndex(plane, row * s.window, col * s.window);
                const T gradient = gradOutput[s.outIndex(plane, row, col)];
                if (pooling == Pooling::Max) {
                    gradInput[largestInWindow(input, corner, s)] = gradient;
                } else {
                    for (int i = 0; i < s.window; ++i)
                        for (int j = 0; j < s.window; ++j)
                            gradInput[corner + i * s.width + j] = gradient / (s.window * s.window);
                }
            }
}

template <typename T>
void denseForward(const T* input, const T* weights, const T* bias, T* output, DenseShape s) {
    for (int sample = 0; sample < s.batch; ++sample)
        for (int out = 0; out < s.outputs; ++out) {
            T sum = bias[out];
            for (int in = 0; in < s.inputs; ++in)
                sum += weights[out * s.inputs + in] * input[sample * s.inputs + in];
            output[sample * s.outputs + out] = sum;
        }
}

template <typename T>
void denseBackward(const T* input, const T* weights, const T* gradOutput, T* gradInput,
                   T* gradWeights, T* gradBias, DenseShape s) {
    for (int i = 0; i < s.batch * s.inputs; ++i) gradInput[i] = 0;
    for (int i = 0; i < s.outputs * s.inputs; ++i) gradWeights[i] = 0;
    for (int sample = 0; sample < s.batch; ++sample)
        for (int out = 0; out < s.outputs; ++out) {
            const T gradient = gradOutput[sample * s.outputs + out];
            for (int in = 0; in < s.inputs; ++in) {
                gradInput[sample * s.inputs + in] += gradient * weights[out * s.inputs + in];
                gradWeights[out * s.inputs + in] += gradient * input[sample * s.inputs + in];
            }
        }
    biasBackward(gradOutput, gradBias, s.batch, s.outputs);
}

template <typename T>
void activationForward(Activation activation, const T* input, T* output, int count) {
    for (int i = 0; i < count; ++i) output[i] = activation.at(input[i]);
}

template <typename T>
void activationBackward(Activation activation, const T* output, const T* gradOutput, T* gradInput,
                        int count) {
    for (int i = 0; i < count; ++i)
        gradInput[i] = gradOutput[i] * activation.slopeAtOutput(output[i]);
}

// Dropout is its own backward pass.
template <typename T>
void dropout(DropoutMask mask, const T* input, T* output, int count) {
    for (int i = 0; i < count; ++i) output[i] = mask.apply(i, input[i]);
}

}  // namespace lab::reference
