// The reference's gradients against finite differences, which know nothing of the chain rule.
#include "catch.hpp"
#include "core/distance.hpp"
#include "core/random.hpp"
#include "network/network.hpp"
#include "network/reference_operations.hpp"

using namespace lab;
using namespace lab::lenet;

namespace {

// How `loss` changes as each value of `array` is nudged up and down.
template <typename LossFunction>
std::vector<double> slopes(Array<double>& array, LossFunction loss) {
    constexpr double kNudge = 1e-6;
    std::vector<double> result;
    for (double& value : std::span(array.data(), array.size())) {
        const double original = value;
        value = original + kNudge;
        const double above = loss();
        value = original - kNudge;
        result.push_back((above - loss()) / (2 * kNudge));
        value = original;
    }
    return result;
}

}  // namespace

TEST_CASE("every gradient agrees with finite differences") {
    const std::string layers = GENERATE(
        "input 9x8, pad 1, conv 2@3, tanh, meanpool 2, conv 3@2, tanh, dense 5, tanh, dense 4",
        "input 11x10, conv 3@2 position-bias, relu, maxpool 3, pad 2, conv 2@4, sigmoid, dense 3",
        "input 7x9, conv 2@1, leakyrelu 0.1, meanpool 3, dropout 0.3, dense 6, identity, dense 3");
    const Loss kind = GENERATE(Loss::CrossEntropy, Loss::SquaredError, Loss::SmoothedCrossEntropy);
    CAPTURE(layers, kind);

    const Model model = parseModel(layers);
    const std::vector<int> labels = {2, 0, 1};
    const int batch = 3;
    ReferenceOperations<double> operations;
    Network<double> network(operations, model, batch);
    Random random(1);
    network.parameters().upload(convert<double>(random.uniform(model.parameterCount(), -0.5, 0.5)));
    network.images().upload(convert<double>(random.uniform(network.images().size(), 0, 1)));
    network.labels().upload(labels);

    const auto loss = [&] {
        network.forward(batch, random.key());
        double total = 0;
        for (int sample = 0; sample < batch; ++sample)
            total += reference::sampleLoss(
                kind, network.probabilities().data() + sample * model.classes(), labels[sample],
                model.classes());
        return total / batch;
    };
    const auto expected = splitParameters(model, slopes(network.parameters(), loss));
    const std::vector<double> expectedOfImages = slopes(network.images(), loss);

    loss();
    network.backward(kind, Reach::Input);
    const auto obtained = splitParameters(model, network.gradients().download());
    for (std::size_t i = 0; i < expected.size(); ++i) {
        CAPTURE(expected[i].name);
        CHECK(relativeError(obtained[i].values, expected[i].values) < 1e-6);
    }
    CHECK(relativeError(network.backwardTensors().back().values, expectedOfImages) < 1e-6);
}
