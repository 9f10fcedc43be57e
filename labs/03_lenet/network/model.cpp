#include "network/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <sstream>

#include "core/error.hpp"
#include "core/print.hpp"

namespace lab::lenet {
namespace {

constexpr std::size_t kMaxLayers = 256;
constexpr std::size_t kMaxTextBytes = 65536;
constexpr int kMaxNumber = 65536;              // channels, units, or pixels along a side
constexpr std::size_t kMaxValues = 1U << 26U;  // in one layer's output for one image
constexpr std::size_t kMaxParameters = 1U << 28U;

const std::map<std::string, std::string, std::less<>> kPresets = {
    {"tp",
     "input 28x28, pad 2, conv 6@5, tanh, meanpool 2, conv 16@5, tanh, meanpool 2, flatten, "
     "dense 120, tanh, dense 84, tanh, dense 10, softmax"},
    {"relu",
     "input 28x28, pad 2, conv 6@5, relu, maxpool 2, conv 16@5, relu, maxpool 2, flatten, "
     "dense 120, relu, dense 84, relu, dense 10, softmax"},
};

const std::map<std::string, Activation::Kind> kActivations = {
    {"identity", Activation::Identity},   {"tanh", Activation::Tanh},
    {"sigmoid", Activation::Sigmoid},     {"relu", Activation::Relu},
    {"leakyrelu", Activation::LeakyRelu},
};

// One layer of a model's text: its first word, and what follows.
class Phrase {
public:
    explicit Phrase(const std::string& text) : rest_(text) {
        while (std::isalpha((rest_ >> std::noskipws).peek()) != 0)
            word_ += static_cast<char>(rest_.get());
        rest_ >> std::skipws;
    }

    const std::string& word() const { return word_; }

    [[noreturn]] void refuse(std::string_view reason) const {
        throw UserError("the model's layer '{}' {}", rest_.str(), reason);
    }

    bool atEnd() { return (rest_ >> std::ws).eof(); }

    bool take(std::string_view expected) {
        if (atEnd() || !rest_.view().substr(rest_.tellg()).starts_with(expected)) return false;
        rest_.ignore(static_cast<std::streamsize>(expected.size()));
        return true;
    }

    int integer(int least = 1) {
        int value = 0;
        if (!(rest_ >> value) || value < least || value > kMaxNumber)
            refuse(fmt::format("needs a whole number from {} to {}", least, kMaxNumber));
        return value;
    }

    // "5" or "5x5"
    int side() {
        const int value = integer();
        if (takeTimes() && integer() != value) refuse("must be square");
        return value;
    }

    bool takeTimes() { return take("x") || take("×"); }

    float fraction() {
        float value = 0;
        if (!(rest_ >> value) || value < 0 || value >= 1)
            refuse("needs a number that is at least 0 and less than 1, such as 0.25");
        return value;
    }

private:
    std::istringstream rest_;
    std::string word_;
};

class Builder {
public:
    explicit Builder(const Shape& image) : shape_(image) { model_.input = image; }

    void read(Phrase& phrase) {
        const std::string& word = phrase.word();
        if (ended_) phrase.refuse("comes after softmax, which must be last");
        if (word == "input")
            input(phrase);
        else if (word == "pad")
            pad(phrase);
        else if (word == "conv")
            conv(phrase);
        else if (word == "meanpool")
            pool(phrase, Pooling::Mean);
        else if (word == "maxpool")
            pool(phrase, Pooling::Max);
        else if (word == "flatten")
            flatten();
        else if (word == "dense")
            dense(phrase);
        else if (word == "dropout")
            dropout(phrase);
        else if (word == "softmax")
            ended_ = true;
        else if (kActivations.contains(word))
            activation(phrase);
        else
            phrase.refuse(
                "is unknown. A model is tp, relu, or a list with commas of: input, pad, conv, "
                "meanpool, maxpool, flatten, dense, dropout, identity, tanh, sigmoid, relu, "
                "leakyrelu, softmax");
        if (!phrase.atEnd()) phrase.refuse("has something left over; put commas between layers");
        if (elementCount(shape_) > kMaxValues || parameterCount_ > kMaxParameters)
            phrase.refuse(fmt::format("passes the limit of {} values a layer or {} parameters",
                                      withCommas(kMaxValues), withCommas(kMaxParameters)));
    }

    Model finish() {
        if (parameterCount_ == 0) throw UserError("the model needs a conv or a dense layer");
        flatten();
        if (model_.layers.size() > kMaxLayers)
            throw UserError("the model has more than the limit of {} layers", kMaxLayers);
        return model_;
    }

private:
    void input(Phrase& phrase) {
        if (!model_.layers.empty()) phrase.refuse("must come first");
        const int height = phrase.integer();
        model_.input = shape_ = {1, height, phrase.takeTimes() ? phrase.integer() : height};
    }

    void pad(Phrase& phrase) {
        const int zeros = phrase.integer(0);
        requireWindow(phrase, 1);
        if (zeros == 0) return;
        const Shape out = {shape_[0], shape_[1] + 2 * zeros, shape_[2] + 2 * zeros};
        add(Layer::Pad, "pad", fmt::format("pad {}", zeros), out).window = zeros;
    }

    void conv(Phrase& phrase) {
        const int filters = phrase.integer();
        if (!phrase.take("@")) phrase.refuse("needs filters and their size, as in conv 6@5");
        const int k = phrase.side();
        const bool positionBias = phrase.take("position-bias");
        requireWindow(phrase, k);
        Layer& layer =
            add(Layer::Conv, "conv",
                fmt::format("conv {}@{}{}", filters, k, positionBias ? " position-bias" : ""),
                {filters, shape_[1] - k + 1, shape_[2] - k + 1});
        layer.window = k;
        layer.positionBias = positionBias;
        learn(layer, {filters, layer.in[0], k, k}, positionBias ? layer.out : Shape{filters});
    }

    void pool(Phrase& phrase, Pooling pooling) {
        const int window = phrase.side();
        requireWindow(phrase, window);
        Layer& layer = add(Layer::Pool, "pool", fmt::format("{} {}", phrase.word(), window),
                           {shape_[0], shape_[1] / window, shape_[2] / window});
        layer.window = window;
        layer.pooling = pooling;
    }

    void flatten() {
        if (elementCount(shape_) > kMaxValues)
            throw UserError("images of {} are too large for a model", toString(shape_));
        if (shape_.size() > 1)
            add(Layer::Flatten, "flatten", "flatten", {static_cast<int>(elementCount(shape_))});
    }

    void dense(Phrase& phrase) {
        const int units = phrase.integer();
        flatten();
        Layer& layer = add(Layer::Dense, "fc", fmt::format("dense {}", units), {units});
        learn(layer, {units, layer.inSize()}, {units});
    }

    void dropout(Phrase& phrase) {
        const float rate = phrase.fraction();
        add(Layer::Dropout, "dropout", fmt::format("dropout {}", rate), shape_).dropoutRate = rate;
    }

    void activation(Phrase& phrase) {
        Layer& layer = add(Layer::Activate, phrase.word(), phrase.word(), shape_);
        layer.activation.kind = kActivations.at(phrase.word());
        if (layer.activation.kind != Activation::LeakyRelu) return;
        if (!phrase.atEnd()) layer.activation.slope = phrase.fraction();
        layer.text += fmt::format(" {}", layer.activation.slope);
    }

    void requireWindow(const Phrase& phrase, int side) const {
        if (shape_.size() != 3) phrase.refuse("needs images, and comes after they are flattened");
        if (side > std::min(shape_[1], shape_[2]))
            phrase.refuse(fmt::format("does not fit its input of {}", toString(shape_)));
    }

    Layer& add(Layer::Kind kind, const std::string& stem, const std::string& text,
               const Shape& out) {
        Layer& layer = model_.layers.emplace_back();
        layer.kind = kind;
        layer.name = stem + std::to_string(++named_[stem]);
        layer.text = text;
        layer.in = shape_;
        layer.out = shape_ = out;
        return layer;
    }

    void learn(Layer& layer, const Shape& weights, const Shape& bias) {
        layer.weights = {layer.name + ".weight", weights, parameterCount_};
        parameterCount_ += layer.weights.size();
        layer.bias = {layer.name + ".bias", bias, parameterCount_};
        parameterCount_ += layer.bias.size();
    }

    Model model_;
    Shape shape_;  // of the last layer's output
    std::map<std::string, int> named_;
    std::size_t parameterCount_ = 0;
    bool ended_ = false;
};

// The layers of a text, in lower case. Line ends separate them as commas do.
std::vector<std::string> splitLayers(std::string_view text) {
    std::vector<std::string> layers(1);
    for (const unsigned char character : text) {
        if (character == ',' || character == '\n')
            layers.emplace_back();
        else if (std::isspace(character) == 0 || !layers.back().empty())
            layers.back() += static_cast<char>(std::tolower(character));
    }
    for (std::string& layer : layers) layer.erase(layer.find_last_not_of(" \t\r") + 1);
    std::erase(layers, "");
    return layers;
}

}  // namespace

std::vector<Parameter> Model::parameters() const {
    std::vector<Parameter> all;
    for (const Layer& layer : layers)
        if (layer.learns()) all.insert(all.end(), {layer.weights, layer.bias});
    return all;
}

std::size_t Model::parameterCount() const {
    const Parameter last = parameters().back();
    return last.offset + last.size();
}

std::string Model::text() const {
    std::string list = fmt::format("input {}x{}, ", input[1], input[2]);
    for (const Layer& layer : layers) list += layer.text + ", ";
    return list + "softmax";
}

std::string Model::name() const {
    std::string list = text();
    for (const auto& [preset, presetText] : kPresets)
        if (list == presetText) return preset;
    return list;
}

Model parseModel(std::string_view text, const Shape& image) {
    if (text.size() > kMaxTextBytes)
        throw UserError("the model's text is longer than the limit of {} bytes", kMaxTextBytes);
    std::vector<std::string> layers = splitLayers(text);
    if (layers.size() == 1 && kPresets.contains(layers[0]))
        layers = splitLayers(kPresets.at(layers[0]));

    Builder builder(image);
    for (const std::string& layer : layers) {
        Phrase phrase(layer);
        builder.read(phrase);
    }
    return builder.finish();
}

}  // namespace lab::lenet
