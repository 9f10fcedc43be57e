// compare: holds every layer of an engine to the double-precision reference, forward and backward.
// An error spreads to all that follows it, so the first layer that departs is the one to look at.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "commands/images.hpp"
#include "commands/json.hpp"
#include "commands/trace.hpp"
#include "core/distance.hpp"
#include "core/error.hpp"
#include "engines/choose.hpp"
#include "engines/kernels/chain.hpp"
#include "exercise/table.hpp"
#include "network/reference_operations.hpp"

namespace lab::lenet {
namespace {

constexpr double kTolerance = 1e-3;
constexpr double kTf32Tolerance = 0.05;

struct Row {
    std::string pass;  // "forward", "backward", or "chain"
    std::string name;
    Shape shape;
    double error;
};

void addRows(std::vector<Row>& rows, const std::string& pass, const std::vector<Tensor>& obtained,
             const std::vector<BasicTensor<double>>& expected) {
    for (const BasicTensor<double>& wanted : expected) {
        const auto found = std::ranges::find(obtained, wanted.name, &Tensor::name);
        if (found != obtained.end())
            rows.push_back(
                {pass, wanted.name, wanted.shape, relativeError(found->values, wanted.values)});
    }
}

// Gradients start from probability - target. For an image that the network is sure of, a float has
// no digits left in that difference, so the backward pass is tried on the wrong labels.
Dataset withWrongLabels(Dataset images, int classes) {
    for (std::uint8_t& label : images.labels) label = (label + 1) % std::min(classes, 256);
    return images;
}

// The fused engine shows only its probabilities and, as the velocity after one step of SGD from
// rest, the gradients of its parameters.
Trace<float> traceFused(const std::string& name, const Options& options, const Weights& weights,
                        const Dataset& images) {
    Recipe recipe = options.recipe;
    recipe.batch = options.count;
    recipe.optimizer = Optimizer::Sgd;
    const auto engine = makeEngine(name, weights.model, recipe);
    engine->setState(TrainingState::startingFrom(weights.parameters));
    engine->setTrainingData(images);
    engine->setTestData(images);

    Trace<float> result;
    result.forward.emplace_back("probabilities", Shape{options.count, weights.model.classes()},
                                engine->classify(options.index, options.count));
    std::vector<int> order(options.count);
    std::iota(order.begin(), order.end(), options.index);
    engine->train(order, std::vector<float>{0});
    result.backward = splitParameters(weights.model, engine->state().firstMoments, ".grad");
    return result;
}

// The exercise of tp that computes a row, if there is one.
std::optional<std::string> exerciseFor(const Row& row, const Model& model) {
    if (row.pass == "chain") return "lenet";
    if (row.name == "probabilities") return "softmax";
    const auto& layers = model.layers;
    if (row.name == layers.back().name + ".grad") return "loss_backward";
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const Layer& layer = layers[i];
        const bool forward = row.name == layer.name;
        const bool ofInput = row.name == (i == 0 ? "input" : layers[i - 1].name) + ".grad";
        const bool ofParameter =
            row.name == layer.weights.name + ".grad" || row.name == layer.bias.name + ".grad";
        if (!forward && !ofInput && !ofParameter) continue;
        if (layer.kind == Layer::Pad && forward) return "pad_input";
        if (layer.kind == Layer::Conv && !forward)
            return ofInput ? "conv_backward_input" : "conv_backward_weights";
        const std::string direction = forward ? "_forward" : "_backward";
        if (layer.kind == Layer::Conv) return "conv" + direction;
        if (layer.kind == Layer::Dense) return "dense" + direction;
        if (layer.text == "meanpool 2") return "pool" + direction;
        if (layer.text == "tanh") return "tanh" + direction;
    }
    return std::nullopt;
}

std::vector<Row> compareLayers(const Options& options, const std::string& engine,
                               const Weights& weights, const Dataset& images) {
    ReferenceOperations<double> reference;
    const Trace<double> expected = trace(reference, options, weights, images);
    const Trace<float> obtained = isFused(engine) ? traceFused(engine, options, weights, images)
                                                  : traceEngine(engine, options, weights, images);
    std::vector<Row> rows;
    addRows(rows, "forward", obtained.forward, expected.forward);
    if (engine == "kernels" && weights.model.name() == "tp") {
        try {
            const BasicTensor<double>& wanted = expected.forward.back();
            const std::vector<float> chained = classifyByChain(
                weights.model, weights.parameters, images, options.index, options.count);
            rows.push_back(
                {"chain", "lenet_forward", wanted.shape, relativeError(chained, wanted.values)});
        } catch (const MissingExercise& missing) {
            fmt::print(stderr, "Leaving out your whole chain, for want of {}.\n",
                       missing.exercise());
        }
    }
    addRows(rows, "backward", obtained.backward, expected.backward);
    if (obtained.missing)
        fmt::print(stderr, "Leaving out the backward pass, for want of {}.\n", *obtained.missing);
    return rows;
}

}  // namespace

int compare(const Options& options) {
    const Dataset test = loadChosenImages(options);
    const Weights weights = loadWeightsFor(options, test);
    const Model& model = weights.model;
    requireFit(options, model, test);
    requirePrintable(options, model);

    const std::string engine = chooseEngine(options.engine, model, options.recipe);
    const std::vector<Row> rows =
        compareLayers(options, engine, weights, withWrongLabels(test, model.classes()));
    showTrace(options, engine, weights, test);

    const double tolerance = engine == kTf32Engine ? kTf32Tolerance : kTolerance;
    const auto isRight = [&](const Row& row) { return row.error <= tolerance; };
    Json report = describeRun(engine, model);
    fmt::print(options.text(), "{:<10}{:<20}{:>14}{:>10}\n", "pass", "matrix", "shape", "error");
    for (const Row& row : rows) {
        fmt::print(options.text(), "{:<10}{:<20}{:>14}{:>10.1e}{}\n", row.pass, row.name,
                   toString(row.shape), row.error, isRight(row) ? "" : "  WRONG");
        report["layers"].push_back({{"pass", row.pass},
                                    {"name", row.name},
                                    {"shape", row.shape},
                                    {"error", row.error},
                                    {"right", isRight(row)}});
    }

    const auto first = std::ranges::find_if_not(rows, isRight);
    const bool right = first == rows.end();
    report["first_departure"] = right ? Json() : Json(first->name);
    if (right) {
        fmt::print(options.text(), "All agree with the reference, within {}.\n", tolerance);
    } else {
        const auto exercise = engine == "kernels" ? exerciseFor(*first, model) : std::nullopt;
        fmt::print(options.text(), "The first to depart from the reference is {}.{}\n", first->name,
                   exercise ? " Next: ./lab check " + *exercise : "");
    }
    if (options.json) fmt::print("{}", toText(report));
    return right ? 0 : kExitWrongWork;
}

}  // namespace lab::lenet
