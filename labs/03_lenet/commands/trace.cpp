#include "commands/trace.hpp"

#include <fmt/format.h>

#include <numeric>

#include "engines/cpu/cpu_trace.hpp"
#include "engines/fused_or_not.hpp"
#include "engines/kernels/kernel_operations.hpp"
#include "exercise/table.hpp"
#include "network/network.hpp"

namespace lab::lenet {
namespace {

std::vector<int> chosenImages(const Options& options) {
    std::vector<int> chosen(options.count);
    std::iota(chosen.begin(), chosen.end(), options.index);
    return chosen;
}

}  // namespace

template <typename T>
Trace<T> trace(Operations<T>& operations, const Options& options, const Weights& weights,
               const Dataset& images) {
    const Array<int> indices(operations, chosenImages(options));
    const SharedDataset shared(operations, images);

    Network<T> network(operations, weights.model, options.count);
    network.parameters().upload(convert<T>(weights.parameters));
    operations.gather(shared.bank(), indices.data(), network.images().data(),
                      network.labels().data(), options.count);
    network.forward(options.count);

    Trace<T> result;
    result.forward = network.forwardTensors();
    try {
        network.backward(options.recipe.loss, Reach::Input);
        result.backward = network.backwardTensors();
    } catch (const MissingExercise& missing) {
        result.missing = missing.exercise();
    }
    return result;
}

template Trace<double> trace(Operations<double>&, const Options&, const Weights&, const Dataset&);

Trace<float> traceEngine(const std::string& engine, const Options& options, const Weights& weights,
                         const Dataset& images) {
    if (engine != "cpu") return trace(*makeKernelOperations(), options, weights, images);
    return traceOnCpu(weights.model, weights.parameters, options.recipe.loss, images,
                      chosenImages(options));
}

void requirePrintable(const Options& options, const Model& model) {
    std::vector<std::string> names = {"input"};
    for (const Layer& layer : model.layers) names.push_back(layer.name);
    for (const Parameter& parameter : model.parameters()) names.push_back(parameter.name);
    const std::size_t withGradient = names.size();
    names.emplace_back("probabilities");
    for (std::size_t i = 0; i < withGradient; ++i) names.push_back(names[i] + ".grad");
    lab::requirePrintable(options, names);
}

void showTrace(const Options& options, const std::string& engine, const Weights& weights,
               const Dataset& images) {
    if (!options.wantsTensors()) return;
    if (isFused(engine))
        fmt::print(stderr,
                   "The fused engine stores no layers, so these are the kernels engine's.\n");
    const Trace<float> values = traceEngine(engine, options, weights, images);
    if (values.missing)
        fmt::print(stderr, "There are no gradients without exercise {}, or --fill-in.\n",
                   *values.missing);

    TensorFile file;
    for (const auto& part :
         {values.forward, splitParameters(weights.model, weights.parameters), values.backward})
        file.tensors.insert(file.tensors.end(), part.begin(), part.end());
    showTensors(options, file);
}

}  // namespace lab::lenet
