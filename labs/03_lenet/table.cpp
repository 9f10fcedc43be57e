// Lab 3's exercises, each with its stand-in. See common/exercise/table.hpp.
#include "exercise/table.hpp"

#include <algorithm>
#include <numeric>

#include "exercise/stand_in.hpp"
#include "exercises/exercises.hpp"
#include "network/keras_order.hpp"
#include "reference/layers.hpp"
#include "reference/learning.hpp"

using namespace lab;

namespace {

using Values = std::vector<float>;

int headerField(const unsigned char* file, int field) {
    return static_cast<int>(
        std::accumulate(file + 4 * field, file + 4 * field + 4, 0U,
                        [](unsigned number, unsigned char byte) { return number * 256 + byte; }));
}

Values withTanh(Values values) {
    reference::activationForward({Activation::Tanh}, values.data(), values.data(),
                                 static_cast<int>(values.size()));
    return values;
}

Values convAndPool(const Values& input, const float* weights, const float* bias, ConvShape conv) {
    const PoolShape pool{conv.outChannels, conv.outHeight(), conv.outWidth(), 2};
    Values maps(conv.outCount());
    Values pooled(pool.outCount());
    reference::convForward<float>(input.data(), Read(weights, conv.weightCount()),
                                  Read(bias, conv.outChannels), maps.data(), conv);
    reference::poolForward(Pooling::Mean, withTanh(maps).data(), pooled.data(), pool);
    return pooled;
}

Values dense(const Values& input, const float* weights, const float* bias, int outputs) {
    const auto inputs = static_cast<int>(input.size());
    Values output(outputs);
    reference::denseForward<float>(input.data(), Read(weights, outputs * inputs),
                                   Read(bias, outputs), output.data(), {1, inputs, outputs});
    return output;
}

}  // namespace

extern "C" {

bool readMnistHeader(const unsigned char* file, int* count, int* height, int* width) {
    TRY_EXERCISE(read_mnist, readMnistHeader, file, count, height, width);
    *count = headerField(file, 1);
    *height = headerField(file, 2);
    *width = headerField(file, 3);
    return headerField(file, 0) == 2051;
}

void readMnistImage(const unsigned char* file, int index, float* image) {
    TRY_EXERCISE(read_mnist, readMnistImage, file, index, image);
    const std::ptrdiff_t size = headerField(file, 2) * headerField(file, 3);
    const unsigned char* first = file + 16 + index * size;
    std::transform(first, first + size, image, [](float pixel) { return pixel / 255; });
}

void launchPadInput(const float* input, float* output, int planes, int height, int width,
                    int padding) {
    TRY_EXERCISE(pad_input, launchPadInput, input, output, planes, height, width, padding);
    const PadShape shape{planes, height, width, padding};
    reference::padForward<float>(Read(input, shape.inCount()), Write(output, shape.outCount()),
                                 shape);
}

void launchConvForward(const float* input, const float* weights, const float* bias, float* output,
                       int batch, int inChannels, int height, int width, int outChannels,
                       int kernelSize) {
    TRY_EXERCISE(conv_forward, launchConvForward, input, weights, bias, output, batch, inChannels,
                 height, width, outChannels, kernelSize);
    const ConvShape shape{batch, inChannels, height, width, outChannels, kernelSize};
    reference::convForward<float>(Read(input, shape.inCount()), Read(weights, shape.weightCount()),
                                  Read(bias, outChannels), Write(output, shape.outCount()), shape);
}

void launchPoolForward(const float* input, float* output, int planes, int height, int width) {
    TRY_EXERCISE(pool_forward, launchPoolForward, input, output, planes, height, width);
    const PoolShape shape{planes, height, width, 2};
    reference::poolForward<float>(Pooling::Mean, Read(input, shape.inCount()),
                                  Write(output, shape.outCount()), shape);
}

void launchDenseForward(const float* input, const float* weights, const float* bias, float* output,
                        int batch, int inputs, int outputs) {
    TRY_EXERCISE(dense_forward, launchDenseForward, input, weights, bias, output, batch, inputs,
                 outputs);
    reference::denseForward<float>(Read(input, batch * inputs), Read(weights, outputs * inputs),
                                   Read(bias, outputs), Write(output, batch * outputs),
                                   {batch, inputs, outputs});
}

void launchTanhForward(const float* input, float* output, int count) {
    TRY_EXERCISE(tanh_forward, launchTanhForward, input, output, count);
    reference::activationForward<float>({Activation::Tanh}, Read(input, count),
                                        Write(output, count), count);
}

void launchSoftmax(const float* logits, float* probabilities, int batch, int classes) {
    TRY_EXERCISE(softmax, launchSoftmax, logits, probabilities, batch, classes);
    reference::softmax<float>(Read(logits, batch * classes), Write(probabilities, batch * classes),
                              batch, classes);
}

void convWeightsFromKeras(const float* keras, float* weights, int inChannels, int outChannels,
                          int kernelSize) {
    TRY_EXERCISE(load_weights, convWeightsFromKeras, keras, weights, inChannels, outChannels,
                 kernelSize);
    lenet::fromKeras(keras, weights, {outChannels, inChannels, kernelSize, kernelSize});
}

void denseWeightsFromKeras(const float* keras, float* weights, int inputs, int outputs) {
    TRY_EXERCISE(load_weights, denseWeightsFromKeras, keras, weights, inputs, outputs);
    lenet::fromKeras(keras, weights, {outputs, inputs});
}

void flattenedWeightsFromKeras(const float* keras, float* weights, int channels, int height,
                               int width, int outputs) {
    TRY_EXERCISE(load_weights, flattenedWeightsFromKeras, keras, weights, channels, height, width,
                 outputs);
    lenet::fromKeras(keras, weights, {outputs, channels, height, width});
}

void lenetForward(LenetWeights weights, const float* image, float* probabilities) {
    TRY_EXERCISE(lenet_forward, lenetForward, weights, image, probabilities);
    const PadShape pad{1, 28, 28, 2};
    Values values(pad.outCount());
    reference::padForward(image, values.data(), pad);
    values = convAndPool(values, weights.conv1, weights.conv1Bias, {1, 1, 32, 32, 6, 5});
    values = convAndPool(values, weights.conv2, weights.conv2Bias, {1, 6, 14, 14, 16, 5});
    values = withTanh(dense(values, weights.fc1, weights.fc1Bias, 120));
    values = withTanh(dense(values, weights.fc2, weights.fc2Bias, 84));
    values = dense(values, weights.fc3, weights.fc3Bias, 10);
    reference::softmax(values.data(), probabilities, 1, 10);
}

void launchLossBackward(const float* probabilities, const int* labels, float* gradLogits, int batch,
                        int classes) {
    TRY_EXERCISE(loss_backward, launchLossBackward, probabilities, labels, gradLogits, batch,
                 classes);
    reference::lossBackward<float>(Loss::CrossEntropy, Read(probabilities, batch * classes),
                                   Read(labels, batch), Write(gradLogits, batch * classes), batch,
                                   classes);
}

void launchTanhBackward(const float* output, const float* gradOutput, float* gradInput, int count) {
    TRY_EXERCISE(tanh_backward, launchTanhBackward, output, gradOutput, gradInput, count);
    reference::activationBackward<float>({Activation::Tanh}, Read(output, count),
                                         Read(gradOutput, count), Write(gradInput, count), count);
}

void launchDenseBackward(const float* input, const float* weights, const float* gradOutput,
                         float* gradInput, float* gradWeights, float* gradBias, int batch,
                         int inputs, int outputs) {
    TRY_EXERCISE(dense_backward, launchDenseBackward, input, weights, gradOutput, gradInput,
                 gradWeights, gradBias, batch, inputs, outputs);
    reference::denseBackward<float>(
        Read(input, batch * inputs), Read(weights, outputs * inputs),
        Read(gradOutput, batch * outputs), Write(gradInput, batch * inputs),
        Write(gradWeights, outputs * inputs), Write(gradBias, outputs), {batch, inputs, outputs});
}

void launchPoolBackward(const float* gradOutput, float* gradInput, int planes, int height,
                        int width) {
    TRY_EXERCISE(pool_backward, launchPoolBackward, gradOutput, gradInput, planes, height, width);
    const PoolShape shape{planes, height, width, 2};
    reference::poolBackward<float>(Pooling::Mean, nullptr, Read(gradOutput, shape.outCount()),
                                   Write(gradInput, shape.inCount()), shape);
}

void launchConvBackwardWeights(const float* input, const float* gradOutput, float* gradWeights,
                               float* gradBias, int batch, int inChannels, int height, int width,
                               int outChannels, int kernelSize) {
    TRY_EXERCISE(conv_backward_weights, launchConvBackwardWeights, input, gradOutput, gradWeights,
                 gradBias, batch, inChannels, height, width, outChannels, kernelSize);
    const ConvShape shape{batch, inChannels, height, width, outChannels, kernelSize};
    reference::convBackwardWeights<float>(
        Read(input, shape.inCount()), Read(gradOutput, shape.outCount()),
        Write(gradWeights, shape.weightCount()), Write(gradBias, outChannels), shape);
}

void launchConvBackwardInput(const float* weights, const float* gradOutput, float* gradInput,
                             int batch, int inChannels, int height, int width, int outChannels,
                             int kernelSize) {
    TRY_EXERCISE(conv_backward_input, launchConvBackwardInput, weights, gradOutput, gradInput,
                 batch, inChannels, height, width, outChannels, kernelSize);
    const ConvShape shape{batch, inChannels, height, width, outChannels, kernelSize};
    reference::convBackwardInput<float>(Read(weights, shape.weightCount()),
                                        Read(gradOutput, shape.outCount()),
                                        Write(gradInput, shape.inCount()), shape);
}

void launchAdamStep(float* weights, const float* gradients, float* m, float* v, int count,
                    float rate, float beta1, float beta2, float epsilon, int step) {
    TRY_EXERCISE(adam_step, launchAdamStep, weights, gradients, m, v, count, rate, beta1, beta2,
                 epsilon, step);
    reference::adamStep<float>(Update(weights, count), Read(gradients, count), Update(m, count),
                               Update(v, count), count, {rate, beta1, beta2, epsilon, step});
}

}  // extern "C"
