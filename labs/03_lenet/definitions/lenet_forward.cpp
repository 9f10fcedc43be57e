// The chain of LeNet's layers, from an image to ten probabilities.
#include "check/model.hpp"
#include "reference/layers.hpp"
#include "reference/learning.hpp"

namespace lab::check::lenet_forward {

// The chain's mistakes are in its calls, so the model only declares the arrays.
void model(Model& m) {
    m.notIndexed(m.in("image", {{"row", 28}, {"column", 28}}, between(0, 1)));
    const auto layer = [&](const char* weights, const char* bias, int outputs, int inputs) {
        const float bound = 2 / std::sqrt(static_cast<float>(inputs));  // keeps tanh lively
        m.notIndexed(m.in(weights, {{"out", outputs}, {"in", inputs}}, between(-bound, bound)));
        m.notIndexed(m.in(bias, {{"out", outputs}}, between(-0.3F, 0.3F)));
    };
    layer("conv1", "conv1Bias", 6, 25);
    layer("conv2", "conv2Bias", 16, 150);
    layer("fc1", "fc1Bias", 120, 400);
    layer("fc2", "fc2Bias", 84, 120);
    layer("fc3", "fc3Bias", 10, 84);
    m.notIndexed(m.out("probabilities", {{"class", 10}}));
}

void reference(Values& v) {
    std::vector<double> even(6 * 28 * 28), odd(even.size());
    double *x = even.data(), *y = odd.data();
    reference::padForward(v["image"], x, {1, 28, 28, 2});
    for (const auto& [name, s] : {std::pair<std::string, ConvShape>("conv1", {1, 1, 32, 32, 6, 5}),
                                  {"conv2", {1, 6, 14, 14, 16, 5}}}) {
        reference::convForward(x, v[name], v[name + "Bias"], y, s);
        reference::activationForward({Activation::Tanh}, y, y, s.outCount());
        reference::poolForward(Pooling::Mean, y, x,
                               {s.outChannels, s.outHeight(), s.outWidth(), 2});
    }
    for (const auto& [name, s] : {std::pair<std::string, DenseShape>("fc1", {1, 400, 120}),
                                  {"fc2", {1, 120, 84}},
                                  {"fc3", {1, 84, 10}}}) {
        reference::denseForward(x, v[name], v[name + "Bias"], y, s);
        reference::activationForward({Activation::Tanh}, y, x, s.outputs);
    }
    reference::softmax(y, v["probabilities"], 1, 10);
}

std::vector<std::string> calls(const Trial& /*trial*/) {
    return {"launchPadInput _ _ 1 28 28 2",
            "launchConvForward @ conv1 conv1Bias _ 1 1 32 32 6 5",
            "launchTanhForward @ _ 4704",
            "launchPoolForward @ _ 6 28 28",
            "launchConvForward @ conv2 conv2Bias _ 1 6 14 14 16 5",
            "launchTanhForward @ _ 1600",
            "launchPoolForward @ _ 16 10 10",
            "launchDenseForward @ fc1 fc1Bias _ 1 400 120",
            "launchTanhForward @ _ 120",
            "launchDenseForward @ fc2 fc2Bias _ 1 120 84",
            "launchTanhForward @ _ 84",
            "launchDenseForward @ fc3 fc3Bias _ 1 84 10",
            "launchSoftmax @ _ 1 10"};
}

Definition define() {
    return {.runs = Runs::ThroughDevice,
            .parameters = {"image"},
            .cases = {{1}, {2}},
            .model = model,
            .reference = reference,
            .calls = calls};
}

}  // namespace lab::check::lenet_forward
