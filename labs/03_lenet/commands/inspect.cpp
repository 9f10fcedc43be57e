// inspect: shows what a file of weights holds, even when it cannot be run.
#include <fmt/format.h>

#include "commands/json.hpp"
#include "commands/options.hpp"
#include "core/files.hpp"
#include "core/print.hpp"
#include "network/weights_file.hpp"

namespace lab::lenet {
namespace {

struct Inspection {
    StoredWeights stored;
    std::optional<Model> model;          // unless its text is wrong
    std::optional<std::string> problem;  // why it cannot be run

    // The file's own tensors for a layer, whatever shapes the model would like them to have.
    std::vector<const Tensor*> tensorsOf(const Layer& layer) const {
        std::vector<const Tensor*> found;
        for (const Tensor& tensor : stored.contents.tensors) {
            if (layer.learns() && tensor.name == layer.weights.name)
                found.insert(found.begin(), &tensor);
            if (layer.learns() && tensor.name == layer.bias.name) found.push_back(&tensor);
        }
        return found;
    }

    std::int64_t parameterCount(const Layer& layer) const {
        std::int64_t count = 0;
        for (const Tensor* tensor : tensorsOf(layer)) count += std::ssize(tensor->values);
        return count;
    }

    std::int64_t parameterCount() const {
        std::int64_t count = 0;
        for (const Tensor& tensor : stored.contents.tensors) {
            if (namesParameter(tensor.name)) count += std::ssize(tensor.values);
        }
        return count;
    }
};

Inspection inspectFile(const Options& options) {
    const LoadOptions load{.meanBias = options.meanBias};
    Inspection inspection{readStoredWeights(options.weights, load), {}, {}};
    try {
        inspection.model = modelOf(inspection.stored, options.model);
        fitWeights(inspection.stored, options.model, load);
    } catch (const UserError& error) {
        inspection.problem = error.what();
    }
    return inspection;
}

Json describe(const Inspection& inspection) {
    Json report = {{"file", inspection.stored.path.string()}, {"format", inspection.stored.format}};
    if (inspection.model) report.update(describeLayers(*inspection.model));
    report["parameters"] = inspection.parameterCount();
    report["tensors"] = Json::array();
    for (const Tensor& tensor : inspection.stored.contents.tensors) {
        report["tensors"].push_back({{"name", tensor.name}, {"shape", tensor.shape}});
    }
    report["metadata"] = inspection.stored.contents.metadata;
    report["problem"] = inspection.problem ? Json(*inspection.problem) : Json();
    return report;
}

void printLayers(const Inspection& inspection, const Model& model) {
    constexpr const char* kRow = "{:<12}{:<16}{:>12}{:>14}{:>12}\n";
    fmt::print(kRow, "layer", "", "output", "weights", "parameters");
    fmt::print(kRow, "input", "", toString(model.input), "", "");
    for (const Layer& layer : model.layers) {
        const auto tensors = inspection.tensorsOf(layer);
        fmt::print(kRow, layer.name, layer.text, toString(layer.out),
                   tensors.empty() ? "" : toString(tensors.front()->shape),
                   tensors.empty() ? "" : withCommas(inspection.parameterCount(layer)));
    }
    fmt::print(kRow, "softmax", "", model.classes(), "", "");
}

void print(const Inspection& inspection, bool modelIsStated) {
    const StoredWeights& stored = inspection.stored;
    fmt::print("{}: {}{}\n", printable(stored.path.string()), stored.format,
               modelIsStated ? "" : ", with no model stated, so tp is assumed (see --model)");
    if (inspection.model) {
        fmt::print("Model: {}\n", inspection.model->name());
        printLayers(inspection, *inspection.model);
    }
    fmt::print("{} parameters\n", withCommas(inspection.parameterCount()));
    for (const auto& [key, value] : stored.contents.metadata) {
        fmt::print("  {}\n", printable(fmt::format("{}: {}", key, value)));
    }
    if (!inspection.problem) return;
    fmt::print("Its tensors:\n");
    for (const Tensor& tensor : stored.contents.tensors) {
        fmt::print("  {:<26}{}\n", printable(tensor.name), toString(tensor.shape));
    }
    fmt::print("It cannot be run. {}\n", *inspection.problem);
}

}  // namespace

int inspect(const Options& options) {
    const Inspection inspection = inspectFile(options);
    if (options.json) {
        fmt::print("{}", toText(describe(inspection)));
    } else {
        print(inspection, options.model || inspection.stored.model);
    }
    return 0;
}

}  // namespace lab::lenet
