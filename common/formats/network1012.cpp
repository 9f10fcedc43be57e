// Every field is a little-endian uint32 or float32. docs/formats.md has the layout.
#include "formats/network1012.hpp"

#include <string>

#include "core/files.hpp"
#include "formats/input_file.hpp"

namespace lab {
namespace {

using Word = std::uint32_t;

constexpr Word kMaxLayers = 256;
constexpr Word kMaxLayerSide = 1U << 12U;
constexpr Word kMaxExtent = 1U << 20U;
constexpr Word kPoolFactor = 100;  // a pooling layer is one word: 100 x window + activation

// Later versions of the trainer kept the magic number and added fields, which shifts all the rest.
constexpr const char* kVerdict = "it is damaged, or is a later variant of the 1012 format";

class Reader {
public:
    explicit Reader(const std::filesystem::path& path) : file_(path) {}

    Network1012 readNetwork() {
        next("the magic number", Network1012::kMagic, Network1012::kMagic);
        Network1012 network;
        network.layers.resize(next("the layer count", 2, kMaxLayers) - 1);
        network.initialisation = next("the initialisation", 0, 4);
        network.dropoutPercent = next("the dropout", 0, 100);

        network.inputWidth = next("the input's width", 1, kMaxLayerSide);
        network.inputDepth = next("the input's depth", 1, kMaxExtent);
        for (Layer1012& layer : network.layers) {
            layer.width = next("a layer's width", 1, kMaxExtent);
            layer.depth = next("a layer's depth", 1, kMaxExtent);
        }
        next("the input's type", Layer1012::Pool, Layer1012::Pool);
        for (Layer1012& layer : network.layers) {
            layer.type = static_cast<Layer1012::Type>(next("a layer's type", 0, Layer1012::Pool));
        }

        network.inputWord = file_.read<Word>("the input's word");
        int number = 0;
        for (Layer1012& layer : network.layers) {
            const std::string owner = fmt::format("layer {}'s ", ++number);
            if (layer.type == Layer1012::Pool) {
                readPooling(layer, owner);
            } else {
                readParameters(layer, owner);
            }
        }
        if (file_.bytesLeft() != 0) {
            throw fileError(file_.path(), "has {} bytes after its last layer: {}",
                            file_.bytesLeft(), kVerdict);
        }
        return network;
    }

private:
    void readPooling(Layer1012& layer, const std::string& owner) {
        const Word word = file_.read<Word>(owner + "window");
        layer.window = within(word / kPoolFactor, owner + "window", 1, kMaxLayerSide);
        layer.activation = static_cast<Layer1012::Activation>(
            within(word % kPoolFactor, owner + "activation", Layer1012::None, Layer1012::Softmax));
    }

    void readParameters(Layer1012& layer, const std::string& owner) {
        layer.activation = static_cast<Layer1012::Activation>(
            next(owner + "activation", Layer1012::Tanh, Layer1012::Softmax));
        if (layer.type == Layer1012::Conv) layer.window = next(owner + "filter size", 1, 255);
        layer.inputs = next(owner + "input count", 1, kMaxExtent);
        next(owner + "output count", layer.outputs(), layer.outputs());

        const auto perInput = static_cast<std::uint64_t>(layer.outputs()) * layer.filterSize();
        layer.bias = file_.read<float>(perInput, owner + "bias");
        layer.weights = file_.read<float>(perInput * layer.inputs, owner + "weights");
    }

    int next(const std::string& what, Word low, Word high) {
        return within(file_.read<Word>(what), what, low, high);
    }

    int within(Word value, const std::string& what, Word low, Word high) const {
        if (value >= low && value <= high) return static_cast<int>(value);
        throw fileError(file_.path(), "{} is {}, not {}: {}", what, value,
                        low == high ? std::to_string(low) : fmt::format("{} to {}", low, high),
                        kVerdict);
    }

    InputFile file_;
};

template <typename... Integers>
void appendWords(std::string& bytes, Integers... values) {
    for (const Word word : {static_cast<Word>(values)...}) bytes += bytesOf(&word, 1);
}

void appendLayer(std::string& bytes, const Layer1012& layer) {
    if (layer.type == Layer1012::Pool) {
        appendWords(bytes, kPoolFactor * layer.window + layer.activation);
        return;
    }
    appendWords(bytes, layer.activation);
    if (layer.type == Layer1012::Conv) appendWords(bytes, layer.window);
    appendWords(bytes, layer.inputs, layer.outputs());
    bytes += bytesOf(layer.bias.data(), layer.bias.size());
    bytes += bytesOf(layer.weights.data(), layer.weights.size());
}

}  // namespace

Network1012 readNetwork1012(const std::filesystem::path& path) {
    return Reader(path).readNetwork();
}

void writeNetwork1012(const std::filesystem::path& path, const Network1012& network) {
    std::string bytes;
    appendWords(bytes, Network1012::kMagic, network.layers.size() + 1, network.initialisation,
                network.dropoutPercent, network.inputWidth, network.inputDepth);
    for (const Layer1012& layer : network.layers) appendWords(bytes, layer.width, layer.depth);
    appendWords(bytes, Layer1012::Pool);
    for (const Layer1012& layer : network.layers) appendWords(bytes, layer.type);
    appendWords(bytes, network.inputWord);
    for (const Layer1012& layer : network.layers) appendLayer(bytes, layer);
    writeFileAtomically(path, bytes);
}

}  // namespace lab
