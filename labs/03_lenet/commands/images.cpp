#include "commands/images.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/print.hpp"
#include "device/backend.hpp"
#include "engines/choose.hpp"
#include "engines/kernels/keras_weights.hpp"

namespace lab::lenet {
namespace {

bool isFolder(const std::filesystem::path& path) {
    std::error_code leftToTheReader;
    return is_directory(path, leftToTheReader);
}

// A user with a Keras file and no data set should hear of the file first: it is what they typed.
std::filesystem::path dataFolder(const Options& options) {
    if (options.data.empty() && !options.weights.empty() && !isFolder(options.weights))
        loadWeights(options.weights, options.model, {.meanBias = options.meanBias});
    return requireData(options.data);
}

}  // namespace

Dataset loadImages(const Options& options, Split split) {
    constexpr int kSimulatorLimit = 512;
    const bool slow = isInWorkspace() && kSimulated && options.engine == "auto" && !options.limit;
    Dataset images =
        loadDataset(dataFolder(options), split, slow ? kSimulatorLimit : options.limit);
    if (slow && images.count() == kSimulatorLimit)
        fmt::print(stderr,
                   "Using the first {} {} images, as your kernels run on the simulator. "
                   "--limit sets another number, and --engine kernels uses them all.\n",
                   kSimulatorLimit, split == Split::Train ? "training" : "test");
    return images;
}

Dataset holdOut(Dataset& training, int count) {
    if (count >= training.count())
        throw UserError("--hold-out {} leaves nothing to train on: there are {} training images",
                        count, withCommas(training.count()));
    const auto takeLast = [](std::vector<std::uint8_t>& bytes, std::ptrdiff_t size) {
        std::vector<std::uint8_t> last(bytes.end() - size, bytes.end());
        bytes.resize(bytes.size() - last.size());
        return last;
    };
    return {training.height, training.width,
            takeLast(training.pixels, std::ptrdiff_t{count} * training.imageSize()),
            takeLast(training.labels, count)};
}

Dataset loadChosenImages(const Options& options) {
    const int end = options.index + options.count;
    Dataset images = loadDataset(dataFolder(options), Split::Test, end);
    if (images.count() < end)
        throw UserError("there is no test image number {}: {} has {}, counted from 0", end - 1,
                        options.data.string(), withCommas(images.count()));
    return images;
}

Weights loadWeightsFor(const Options& options, const Dataset& images) {
    const Shape image = {1, images.height, images.width};
    if (isFolder(options.weights))
        return readKerasFolder(options.weights, parseModel(options.model.value_or("tp"), image));
    return loadWeights(options.weights, options.model,
                       {.image = image, .meanBias = options.meanBias});
}

void requireFit(const Options& options, const Model& model, const Dataset& images) {
    if (model.input != Shape{1, images.height, images.width})
        throw UserError("{} has images of {}x{}, and the model takes {}x{}; --model sets another",
                        options.data.string(), images.height, images.width, model.input[1],
                        model.input[2]);
    const int classes = 1 + std::ranges::max(images.labels);
    if (classes > model.classes())
        throw UserError("{} has {} classes, and the model has {} outputs; --model sets another",
                        options.data.string(), classes, model.classes());
}

std::vector<std::string> classNames(const Options& options, const Model& model) {
    std::vector<std::string> names = options.classes;
    if (options.classes.empty())
        for (int label = 0; label < model.classes(); ++label)
            names.push_back(std::to_string(label));
    if (std::ssize(names) != model.classes())
        throw UserError("--classes gives {} names, and the model has {} outputs", names.size(),
                        model.classes());
    return names;
}

}  // namespace lab::lenet
