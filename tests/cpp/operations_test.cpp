// Every operation of the kernels engine against the double-precision reference, on random sizes.
#include <cmath>
#include <deque>

#include "catch.hpp"
#include "core/distance.hpp"
#include "core/random.hpp"
#include "engines/kernels/kernel_operations.hpp"
#include "network/array.hpp"
#include "network/reference_operations.hpp"

using namespace lab;
using namespace lab::lenet;

namespace {

// Hands out the same random inputs, and outputs full of NaN, whichever operations it serves.
template <typename T>
class Bench {
public:
    Bench(Operations<T>& operations, int seed) : ops(operations), random(seed) {}

    const T* in(int count, float low = -1, float high = 1) {
        return inputs_.emplace_back(ops, convert<T>(random.uniform(count, low, high))).data();
    }
    T* out(int count) { return outputs_.emplace_back(ops, std::vector<T>(count, NAN)).data(); }
    T* inOut(int count, float low = -1, float high = 1) {
        return outputs_.emplace_back(ops, convert<T>(random.uniform(count, low, high))).data();
    }
    const int* labels(int count, int classes) {
        std::vector<int> values(count);
        for (int& value : values) value = random.integer(0, classes - 1);
        return (labels_ = Array<int>(ops, values)).data();
    }
    int size(int most) { return random.integer(1, most); }
    const std::deque<Array<T>>& outputs() const { return outputs_; }

    Operations<T>& ops;
    Random random;

private:
    std::deque<Array<T>> inputs_, outputs_;
    Array<int> labels_;
};

template <typename Run>
void agreesWithReference(Run run) {
    const auto operations = makeKernelOperations();
    ReferenceOperations<double> reference;
    for (int seed = 0; seed < 24; ++seed) {
        Bench<float> obtained(*operations, seed);
        Bench<double> expected(reference, seed);
        run(obtained);
        run(expected);
        for (std::size_t output = 0; output < expected.outputs().size(); ++output) {
            CAPTURE(seed, output);
            REQUIRE(relativeError(obtained.outputs()[output].download(),
                                  expected.outputs()[output].download()) < 1e-4);
        }
    }
}

}  // namespace

TEST_CASE("padding agrees with the reference") {
    agreesWithReference([](auto& b) {
        const PadShape s{b.size(5), b.size(35), b.size(35), b.size(4)};
        const auto* input = b.in(s.inCount());
        const auto* gradOutput = b.in(s.outCount());
        b.ops.padForward(input, b.out(s.outCount()), s);
        b.ops.padBackward(gradOutput, b.out(s.inCount()), s);
    });
}

TEST_CASE("convolution agrees with the reference, with a bias and without") {
    agreesWithReference([](auto& b) {
        const int k = b.size(5);
        const ConvShape s{b.size(4),          b.size(4), k - 1 + b.size(19),
                          k - 1 + b.size(35), b.size(7), k};
        const bool biased = b.size(3) > 1;
        const auto* input = b.in(s.inCount());
        const auto* weights = b.in(s.weightCount());
        const auto* bias = biased ? b.in(s.outChannels) : nullptr;
        const auto* gradOutput = b.in(s.outCount());
        auto* gradBias = biased ? b.out(s.outChannels) : nullptr;
        b.ops.convForward(input, weights, bias, b.out(s.outCount()), s);
        b.ops.convBackwardWeights(input, gradOutput, b.out(s.weightCount()), gradBias, s);
        b.ops.convBackwardInput(weights, gradOutput, b.out(s.inCount()), s);
    });
}

TEST_CASE("a bias for each position agrees with the reference") {
    agreesWithReference([](auto& b) {
        const int batch = b.size(9);
        const int size = b.size(300);
        const auto* bias = b.in(size);
        const auto* gradOutput = b.in(batch * size);
        b.ops.biasForward(bias, b.inOut(batch * size), batch, size);
        b.ops.biasBackward(gradOutput, b.out(size), batch, size);
    });
}

TEST_CASE("pooling agrees with the reference") {
    agreesWithReference([](auto& b) {
        for (const Pooling pooling : {Pooling::Mean, Pooling::Max}) {
            const int window = b.size(3);
            const PoolShape s{b.size(7), window + b.size(30), window + b.size(30), window};
            const auto* input = b.in(s.inCount());
            const auto* gradOutput = b.in(s.outCount());
            b.ops.poolForward(pooling, input, b.out(s.outCount()), s);
            b.ops.poolBackward(pooling, input, gradOutput, b.out(s.inCount()), s);
        }
    });
}

TEST_CASE("dense layers agree with the reference") {
    agreesWithReference([](auto& b) {
        const DenseShape s{b.size(35), b.size(130), b.size(70)};
        const auto* input = b.in(s.batch * s.inputs);
        const auto* weights = b.in(s.outputs * s.inputs);
        const auto* bias = b.in(s.outputs);
        const auto* gradOutput = b.in(s.batch * s.outputs);
        auto* gradInput = b.out(s.batch * s.inputs);
        auto* gradWeights = b.out(s.outputs * s.inputs);
        b.ops.denseBackward(input, weights, gradOutput, gradInput, gradWeights, b.out(s.outputs),
                            s);
        b.ops.denseForward(input, weights, bias, b.out(s.batch * s.outputs), s);
    });
}

TEST_CASE("activations and dropout agree with the reference") {
    agreesWithReference([](auto& b) {
        const int count = 8 + b.size(700);
        const auto* input = b.in(count, -12, 12);
        const auto* gradOutput = b.in(count);
        for (const Activation::Kind kind :
             {Activation::Identity, Activation::Tanh, Activation::Sigmoid, Activation::Relu,
              Activation::LeakyRelu}) {
            auto* output = b.out(count);
            b.ops.activationForward({kind, 0.2F}, input, output, count);
            b.ops.activationBackward({kind, 0.2F}, output, gradOutput, b.out(count), count);
        }
        b.ops.dropout({0.3F, b.random.key()}, input, b.out(count), count);
        b.ops.copy(input, b.out(count), count);
    });
}

TEST_CASE("softmax and both losses agree with the reference") {
    agreesWithReference([](auto& b) {
        const int batch = 3 + b.size(300);
        const int classes = 1 + b.size(40);
        const auto centre = static_cast<float>(100 * b.size(3) - 200);  // exp alone would overflow
        const auto* logits = b.in(batch * classes, centre - 3, centre + 3);
        const int* labels = b.labels(batch, classes);
        auto* probabilities = b.out(batch * classes);
        b.ops.softmax(logits, probabilities, batch, classes);
        for (const Loss loss : {Loss::CrossEntropy, Loss::SquaredError, Loss::SmoothedCrossEntropy})
            b.ops.lossBackward(loss, probabilities, labels, b.out(batch * classes), batch, classes);
    });
}

TEST_CASE("both optimizers agree with the reference") {
    agreesWithReference([](auto& b) {
        const int count = b.size(1000);
        const auto* gradients = b.in(count);
        auto* weights = b.inOut(count);
        auto* m = b.inOut(count);
        auto* v = b.inOut(count, 0, 1);
        b.ops.adamStep(weights, gradients, m, v, count, {0.1F, 0.9F, 0.99F, 1e-3F, b.size(20)});
        b.ops.sgdStep(weights, gradients, m, count, 0.1F, 0.8F);
    });
}
