#include "network/weights_1012.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <span>

#include "core/files.hpp"
#include "network/notes.hpp"
#include "network/settings.hpp"

namespace lab::lenet {
namespace {

namespace fs = std::filesystem;

constexpr int kInputSide = 32;  // the format has no padding: a digit comes centred in 32x32
constexpr const char* kInitialisationKey = "1012.initialisation";
constexpr const char* kDropoutKey = "1012.dropout_percent";
constexpr const char* kInputWordKey = "1012.input_word";

// Turns [rows][columns][block] into [columns][rows][block].
std::vector<float> transposed(std::span<const float> values, std::size_t rows, std::size_t block) {
    const std::size_t columns = values.size() / (rows * block);
    std::vector<float> result(values.size());
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            std::ranges::copy(values.subspan((row * columns + column) * block, block),
                              &result[(column * rows + row) * block]);
        }
    }
    return result;
}

// ---- From the file ----

std::string inputText(const Network1012& network, const Shape& image) {
    if (network.inputWidth == kInputSide && image != Shape{1, kInputSide, kInputSide}) {
        return "input 28x28, pad 2";
    }
    return fmt::format("input {0}x{0}", network.inputWidth);
}

std::string layerText(const Layer1012& layer) {
    constexpr std::array kActivations{"", ", tanh", ", sigmoid", ", relu", ", softmax"};
    const char* activation = kActivations.at(layer.activation);
    if (layer.type == Layer1012::Conv) {
        return fmt::format("conv {}@{}{}", layer.depth, layer.window, activation);
    }
    if (layer.type == Layer1012::Dense) return fmt::format("dense {}{}", layer.width, activation);
    return fmt::format("meanpool {}{}", layer.window, activation);
}

Tensor weightsOf(const Layer1012& layer, const std::string& name) {
    Shape shape{layer.outputs(), layer.inputs};
    if (layer.type == Layer1012::Conv) shape.insert(shape.end(), 2, layer.window);
    return {name + ".weight", shape, transposed(layer.weights, layer.inputs, layer.filterSize())};
}

std::span<const float> biasBlock(const Layer1012& layer, std::size_t output) {
    return std::span(layer.bias).subspan(output * layer.filterSize(), layer.filterSize());
}

bool isEven(std::span<const float> block) {
    return std::ranges::count(block, block.front()) == std::ssize(block);
}

Tensor meanBiasOf(const Layer1012& layer, const std::string& name) {
    Tensor bias(name + ".bias", {layer.outputs()});
    for (std::size_t output = 0; output < bias.size(); ++output) {
        const auto block = biasBlock(layer, output);
        const double mean = std::accumulate(block.begin(), block.end(), 0.0) / layer.filterSize();
        bias.values[output] = isEven(block) ? block.front() : static_cast<float>(mean);
    }
    return bias;
}

bool hasEvenBias(const Layer1012& layer) {
    for (int output = 0; output < layer.outputs(); ++output) {
        if (!isEven(biasBlock(layer, output))) return false;
    }
    return true;
}

// The file states each output's size, though the layers before it already decide that.
std::optional<std::string> findSizeObstacle(const Network1012& network) {
    if (network.inputDepth != 1) {
        return fmt::format("its input has {} channels, and our images have 1", network.inputDepth);
    }
    int width = network.inputWidth;
    int depth = network.inputDepth;
    int number = 0;
    for (const Layer1012& layer : network.layers) {
        ++number;
        if (layer.type == Layer1012::Pool) {
            width /= layer.window;
        } else if (layer.type == Layer1012::Conv) {
            width -= layer.window - 1;
            depth = layer.depth;
        } else {
            width = layer.width;
            depth = 1;
        }
        if (layer.width != width || layer.depth != depth) {
            return fmt::format("layer {} ({}) states width {} and depth {}, but gives {} and {}",
                               number, layerText(layer), layer.width, layer.depth, width, depth);
        }
    }
    return std::nullopt;
}

// ---- To the file ----

// The file's code for the --init that the weights were trained from, which by default is Glorot
// uniform.
std::uint32_t initialisationOf(Metadata notes) {
    const std::string& name = notes[settingKey("init")];
    return name == "glorot-normal" ? 1 : name == "he-normal" ? 3 : name == "he-uniform" ? 4 : 2;
}

class Network1012Builder {
public:
    Network1012Builder(const fs::path& path, const Weights& weights)
        : path_(path), weights_(weights) {}

    Network1012 build() {
        const std::vector<Layer>& layers = weights_.model.layers;
        const Shape& input =
            layers.front().kind == Layer::Pad ? layers.front().out : weights_.model.input;
        for (const Layer& layer : layers) add(layer);
        if (input != Shape{1, kInputSide, kInputSide}) {
            throw fileError(path_,
                            "the 1012 format cannot hold an input of {}, padding included: "
                            "it takes 1x32x32",
                            toString(input));
        }
        if (awaitingActivation_ == nullptr) refuse(layers.back(), "its last layer ends in softmax");
        network_.layers.back().activation = Layer1012::Softmax;

        network_.inputWidth = kInputSide;
        network_.inputDepth = 1;
        network_.initialisation = note(kInitialisationKey, initialisationOf(weights_.notes));
        network_.dropoutPercent = dropoutPercent_.value_or(note(kDropoutKey, 0));
        network_.inputWord = note(kInputWordKey, 1);
        return network_;
    }

private:
    void add(const Layer& layer) {
        switch (layer.kind) {
            case Layer::Pad:
                if (&layer != weights_.model.layers.data()) refuse(layer, "it has no padding");
                break;
            case Layer::Conv:
            case Layer::Dense: addLearning(layer); break;
            case Layer::Pool: addPooling(layer); break;
            case Layer::Activate: addActivation(layer); break;
            case Layer::Dropout: addDropout(layer); break;
            case Layer::Flatten: break;
        }
    }

    void addLearning(const Layer& layer) {
        if (layer.positionBias) refuse(layer, "it has one bias a channel");
        Layer1012& stored =
            start(layer, layer.kind == Layer::Conv ? Layer1012::Conv : Layer1012::Dense);
        stored.inputs = layer.weights.shape[1];
        stored.weights = transposed(values(layer.weights), stored.outputs(), stored.filterSize());
        for (const float bias : values(layer.bias)) {
            stored.bias.insert(stored.bias.end(), stored.filterSize(), bias);
        }
    }

    void addPooling(const Layer& layer) {
        if (layer.pooling == Pooling::Max) refuse(layer, "it has mean pooling, and no max pooling");
        start(layer, Layer1012::Pool);
    }

    void addActivation(const Layer& layer) {
        static const std::map<Activation::Kind, Layer1012::Activation> kCodes{
            {Activation::Tanh, Layer1012::Tanh},
            {Activation::Sigmoid, Layer1012::Sigmoid},
            {Activation::Relu, Layer1012::Relu}};
        if (layer.activation.kind == Activation::Identity) return;
        if (!kCodes.contains(layer.activation.kind)) refuse(layer, "it has tanh, sigmoid and relu");
        if (awaitingActivation_ == nullptr) refuse(layer, "it has one activation a layer");
        network_.layers.back().activation = kCodes.at(layer.activation.kind);
        awaitingActivation_ = nullptr;
    }

    // Dropout plays no part in a prediction, so its place among the layers may be lost.
    void addDropout(const Layer& layer) {
        const auto percent = static_cast<std::uint32_t>(std::lround(100 * layer.dropoutRate));
        if (dropoutPercent_.value_or(percent) != percent) refuse(layer, "it has one dropout rate");
        dropoutPercent_ = percent;
    }

    Layer1012& start(const Layer& layer, Layer1012::Type type) {
        if (awaitingActivation_ != nullptr && awaitingActivation_->learns()) {
            refuse(*awaitingActivation_, "it needs an activation after it, not identity");
        }
        awaitingActivation_ = &layer;
        Layer1012& stored = network_.layers.emplace_back();
        stored.type = type;
        stored.width = layer.out.back();
        stored.depth = type == Layer1012::Dense ? 1 : layer.out.front();
        stored.window = layer.window;
        return stored;
    }

    std::span<const float> values(const Parameter& parameter) const {
        return std::span(weights_.parameters).subspan(parameter.offset, parameter.size());
    }

    std::uint32_t note(const std::string& key, std::uint32_t fallback) const {
        return weights_.notes.contains(key) ? numberNote<std::uint32_t>(path_, weights_.notes, key)
                                            : fallback;
    }

    [[noreturn]] void refuse(const Layer& layer, std::string_view reason) const {
        throw fileError(path_, "the 1012 format cannot hold layer {} ({}): {}", layer.name,
                        layer.text, reason);
    }

    const fs::path& path_;
    const Weights& weights_;
    Network1012 network_;
    const Layer* awaitingActivation_ = nullptr;
    std::optional<std::uint32_t> dropoutPercent_;
};

}  // namespace

StoredWeights read1012(const fs::path& path, const LoadOptions& options) {
    const Network1012 network = readNetwork1012(path);
    StoredWeights stored{path, "1012", {}, {}, findSizeObstacle(network)};
    stored.contents.metadata = {{kInitialisationKey, std::to_string(network.initialisation)},
                                {kDropoutKey, std::to_string(network.dropoutPercent)},
                                {kInputWordKey, std::to_string(network.inputWord)}};

    std::string model = inputText(network, options.image);
    std::map<std::string, int> counts;
    for (const Layer1012& layer : network.layers) {
        model += ", " + layerText(layer);
        if (layer.type == Layer1012::Pool) continue;
        const std::string family = layer.type == Layer1012::Conv ? "conv" : "fc";
        const std::string name = family + std::to_string(++counts[family]);
        stored.contents.tensors.push_back(weightsOf(layer, name));
        stored.contents.tensors.push_back(meanBiasOf(layer, name));
        if (!stored.obstacle && !options.meanBias && !hasEvenBias(layer)) {
            stored.obstacle = fmt::format(
                "layer {} has bias values that differ within a channel, which has no defined "
                "meaning; --mean-bias takes their mean",
                name);
        }
    }
    stored.model = model;
    if (network.layers.back().activation != Layer1012::Softmax) {
        stored.obstacle =
            fmt::format("its last layer ({}) has no softmax", layerText(network.layers.back()));
    }
    return stored;
}

Network1012 toNetwork1012(const fs::path& path, const Weights& weights) {
    return Network1012Builder(path, weights).build();
}

}  // namespace lab::lenet
