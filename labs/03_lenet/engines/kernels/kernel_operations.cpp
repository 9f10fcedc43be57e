#include "engines/kernels/kernel_operations.hpp"

#include <algorithm>

#include "device/backend.hpp"
#include "device/buffer.hpp"
#include "engines/kernels/given.hpp"
#include "exercises/exercises.hpp"

namespace lab::lenet {
namespace {

bool isExercise(Pooling pooling, PoolShape shape) {
    return pooling == Pooling::Mean && shape.window == 2;
}

bool needsGivenKernel(const Layer& layer) {
    switch (layer.kind) {
        case Layer::Conv: return layer.positionBias;
        case Layer::Pool: return !isExercise(layer.pooling, layer.poolShape(1));
        case Layer::Activate: return layer.activation.kind != Activation::Tanh;
        default: return layer.kind == Layer::Dropout;
    }
}

class KernelOperations : public Operations<float> {
public:
    std::shared_ptr<void> allocate(std::size_t bytes) override {
        const auto buffer = std::make_shared<DeviceBuffer<char>>(bytes);
        return {buffer, buffer->data()};
    }
    void upload(void* to, const void* host, std::size_t bytes) override {
        copyToDevice(static_cast<char*>(to), static_cast<const char*>(host), bytes);
    }
    void download(void* host, const void* from, std::size_t bytes) override {
        finishKernels();
        copyToHost(static_cast<char*>(host), static_cast<const char*>(from), bytes);
    }
    std::shared_ptr<const void> share(const void* host, std::size_t bytes) override {
        std::shared_ptr<void> memory = allocate(bytes);
        upload(memory.get(), host, bytes);
        return memory;
    }

    void gather(ImageBank bank, const int* indices, float* images, int* labels,
                int batch) override {
        given::gather(bank, indices, images, labels, batch);
    }

    void padForward(const float* input, float* output, PadShape s) override {
        launchPadInput(input, output, s.planes, s.height, s.width, s.padding);
    }
    void padBackward(const float* gradOutput, float* gradInput, PadShape s) override {
        given::padBackward(gradOutput, gradInput, s);
    }

    // The exercises always take a bias. A layer that has none gives them zeros to read, and
    // somewhere to write a gradient that nobody wants.
    void convForward(const float* input, const float* weights, const float* bias, float* output,
                     ConvShape s) override {
        launchConvForward(input, weights, bias ? bias : atLeast(zeros_, s.outChannels), output,
                          s.batch, s.inChannels, s.height, s.width, s.outChannels, s.kernelSize);
    }
    void convBackwardWeights(const float* input, const float* gradOutput, float* gradWeights,
                             float* gradBias, ConvShape s) override {
        launchConvBackwardWeights(input, gradOutput, gradWeights,
                                  gradBias ? gradBias : atLeast(unwanted_, s.outChannels), s.batch,
                                  s.inChannels, s.height, s.width, s.outChannels, s.kernelSize);
    }
    void convBackwardInput(const float* weights, const float* gradOutput, float* gradInput,
                           ConvShape s) override {
        launchConvBackwardInput(weights, gradOutput, gradInput, s.batch, s.inChannels, s.height,
                                s.width, s.outChannels, s.kernelSize);
    }

    void biasForward(const float* bias, float* data, int batch, int size) override {
        given::biasForward(bias, data, batch, size);
    }
    void biasBackward(const float* gradOutput, float* gradBias, int batch, int size) override {
        given::biasBackward(gradOutput, gradBias, batch, size);
    }

    void poolForward(Pooling pooling, const float* input, float* output, PoolShape s) override {
        if (!isExercise(pooling, s)) return given::poolForward(pooling, input, output, s);
        launchPoolForward(input, output, s.planes, s.height, s.width);
    }
    void poolBackward(Pooling pooling, const float* input, const float* gradOutput,
                      float* gradInput, PoolShape s) override {
        if (!isExercise(pooling, s))
            return given::poolBackward(pooling, input, gradOutput, gradInput, s);
        launchPoolBackward(gradOutput, gradInput, s.planes, s.height, s.width);
    }

    void denseForward(const float* input, const float* weights, const float* bias, float* output,
                      DenseShape s) override {
        launchDenseForward(input, weights, bias, output, s.batch, s.inputs, s.outputs);
    }
    void denseBackward(const float* input, const float* weights, const float* gradOutput,
                       float* gradInput, float* gradWeights, float* gradBias,
                       DenseShape s) override {
        launchDenseBackward(input, weights, gradOutput, gradInput, gradWeights, gradBias, s.batch,
                            s.inputs, s.outputs);
    }

    void activationForward(Activation activation, const float* input, float* output,
                           int count) override {
        if (activation.kind != Activation::Tanh)
            return given::activationForward(activation, input, output, count);
        launchTanhForward(input, output, count);
    }
    void activationBackward(Activation activation, const float* output, const float* gradOutput,
                            float* gradInput, int count) override {
        if (activation.kind != Activation::Tanh)
            return given::activationBackward(activation, output, gradOutput, gradInput, count);
        launchTanhBackward(output, gradOutput, gradInput, count);
    }
    void dropout(DropoutMask mask, const float* input, float* output, int count) override {
        given::dropout(mask, input, output, count);
    }
    void copy(const float* input, float* output, int count) override {
        given::activationForward({Activation::Identity}, input, output, count);
    }

    void softmax(const float* logits, float* probabilities, int batch, int classes) override {
        launchSoftmax(logits, probabilities, batch, classes);
    }
    void lossBackward(Loss loss, const float* probabilities, const int* labels, float* gradLogits,
                      int batch, int classes) override {
        if (loss != Loss::CrossEntropy)
            return given::lossBackward(loss, probabilities, labels, gradLogits, batch, classes);
        launchLossBackward(probabilities, labels, gradLogits, batch, classes);
    }

    void sgdStep(float* weights, const float* gradients, float* velocity, int count, float rate,
                 float momentum) override {
        given::sgdStep(weights, gradients, velocity, count, rate, momentum);
    }
    void adamStep(float* weights, const float* gradients, float* m, float* v, int count,
                  AdamStep adam) override {
        launchAdamStep(weights, gradients, m, v, count, adam.rate, adam.beta1, adam.beta2,
                       adam.epsilon, adam.step);
    }

private:
    static float* atLeast(DeviceBuffer<float>& buffer, std::size_t count) {
        if (buffer.size() < count) buffer = DeviceBuffer<float>(std::vector<float>(count));
        return buffer.data();
    }

    DeviceBuffer<float> zeros_, unwanted_;
};

}  // namespace

std::unique_ptr<Operations<float>> makeKernelOperations() {
    requireDevice();
    return std::make_unique<KernelOperations>();
}

std::vector<std::string> partsWithGivenKernels(const Model& model, const Recipe& recipe) {
    std::vector<std::string> parts;
    for (const Layer& layer : model.layers) {
        const std::string part = layer.kind == Layer::Conv ? "position-bias" : layer.text;
        if (needsGivenKernel(layer) && std::ranges::count(parts, part) == 0) parts.push_back(part);
    }
    if (recipe.loss == Loss::SquaredError) parts.emplace_back("squared-error");
    if (recipe.loss == Loss::SmoothedCrossEntropy) parts.emplace_back("the smoothed loss");
    if (recipe.optimizer == Optimizer::Sgd) parts.emplace_back("sgd");
    return parts;
}

}  // namespace lab::lenet
