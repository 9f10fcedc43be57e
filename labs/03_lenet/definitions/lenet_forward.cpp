// The chain of LeNet's layers, from an image to ten probabilities. The layers are those of "tp".
#include <fmt/format.h>

#include <bit>

#include "check/arguments.hpp"
#include "check/model.hpp"
#include "exercise/table.hpp"
#include "exercises/exercises.hpp"
#include "network/network.hpp"
#include "network/reference_operations.hpp"

namespace lab::check::lenet_forward {
using lenet::Layer;

const lenet::Model& tp() {
    static const lenet::Model model = lenet::parseModel("tp");
    return model;
}

std::string biasOf(const Layer& layer) { return layer.name + "Bias"; }

// The chain's mistakes are in its calls, so the model only declares the arrays.
void model(Model& m) {
    m.notIndexed(m.in("image", {{"row", tp().input[1]}, {"column", tp().input[2]}}, between(0, 1)));
    for (const Layer& layer : tp().layers) {
        if (!layer.learns()) continue;
        const Size out = layer.out[0], in = static_cast<int>(layer.weights.size()) / out;
        const float bound = 2 / std::sqrt(static_cast<float>(in));  // keeps tanh lively
        m.notIndexed(m.in(layer.name.c_str(), {{"out", out}, {"in", in}}, between(-bound, bound)));
        m.notIndexed(m.in(biasOf(layer).c_str(), {{"out", out}}, between(-0.3F, 0.3F)));
    }
    m.notIndexed(m.out("probabilities", {{"class", tp().classes()}}));
}

void reference(Values& v) {
    lenet::ReferenceOperations<double> operations;
    lenet::Network<double> network(operations, tp(), 1);
    double* parameters = network.parameters().data();
    for (const Layer& layer : tp().layers) {
        if (!layer.learns()) continue;
        std::copy_n(v[layer.name], layer.weights.size(), parameters + layer.weights.offset);
        std::copy_n(v[biasOf(layer)], layer.bias.size(), parameters + layer.bias.offset);
    }
    network.images().upload({v["image"], network.images().size()});
    network.forward(1);
    std::copy_n(network.probabilities().data(), tp().classes(), v["probabilities"]);
}

std::string callOf(const Layer& layer) {
    const Shape &in = layer.in, &out = layer.out;
    switch (layer.kind) {
        case Layer::Pad:
            return fmt::format("launchPadInput _ _ {} {} {} {} optional", in[0], in[1], in[2],
                               layer.window);
        case Layer::Conv:
            return fmt::format("launchConvForward @ {} {} _ 1 {} {} {} {} {}", layer.name,
                               biasOf(layer), in[0], in[1], in[2], out[0], layer.window);
        case Layer::Pool: return fmt::format("launchPoolForward @ _ {} {} {}", in[0], in[1], in[2]);
        case Layer::Dense:
            return fmt::format("launchDenseForward @ {} {} _ 1 {} {}", layer.name, biasOf(layer),
                               in[0], out[0]);
        default: return fmt::format("launchTanhForward @ _ {}", layer.inSize());
    }
}

std::vector<std::string> calls(const Trial& /*trial*/) {
    std::vector<std::string> all;
    for (const Layer& layer : tp().layers)
        if (layer.kind != Layer::Flatten) all.push_back(callOf(layer));
    all.push_back(fmt::format("launchSoftmax @ _ 1 {}", tp().classes()));
    return all;
}

// LenetWeights is these arrays' pointers, in this order.
using Pointers = std::array<const float*, sizeof(LenetWeights) / sizeof(float*)>;

std::vector<std::string> weightNames() {
    std::vector<std::string> names;
    for (const Layer& layer : tp().layers)
        if (layer.learns()) names.insert(names.end(), {layer.name, biasOf(layer)});
    return names;
}

void call(Arguments& a) {
    Pointers pointers{};
    std::ranges::transform(weightNames(), pointers.begin(),
                           [&](const std::string& name) { return a.onDevice(name); });
    lenetForward(std::bit_cast<LenetWeights>(pointers), a["image"], a["probabilities"]);
}

void unpackingStandIn(LenetWeights weights, const float* image, float* probabilities) {
    std::vector<Argument> arguments = {{"image", image, false},
                                       {"probabilities", probabilities, false}};
    const auto pointers = std::bit_cast<Pointers>(weights);
    auto pointer = pointers.begin();
    for (const std::string& name : weightNames()) arguments.emplace_back(name, *pointer++, true);
    standIn(findExercise("lenet_forward").definition, arguments);
}

Definition define() {
    return {.runs = Runs::ThroughDevice,
            .parameters = {"image"},
            .cases = {{1}, {2}},
            .model = model,
            .reference = reference,
            .calls = calls,
            .call = call,
            .standIns = {{lenetForward, unpackingStandIn}}};
}
}  // namespace lab::check::lenet_forward
