#include "commands/resume.hpp"

#include <set>

#include "core/files.hpp"
#include "network/notes.hpp"
#include "network/settings.hpp"

namespace lab::lenet {
namespace {

constexpr const char* kImagesKey = "train.images";
constexpr const char* kNoLimit = "none";

Metadata settingsOf(const Options& options) {
    Metadata settings = toSettings(options.recipe);
    settings[settingKey("engine")] = options.engine;
    settings[settingKey("limit")] = options.limit ? std::to_string(*options.limit) : kNoLimit;
    settings[settingKey("hold-out")] = std::to_string(options.holdOut);
    return settings;
}

// The checkpoint's settings, with the changes that are allowed.
Metadata mergedSettings(const Options& typed, Metadata stored) {
    const std::set<std::string> changeable = {"epochs", "lr", "engine"};
    stored.try_emplace(settingKey("hold-out"), "0");  // earlier releases had no such option
    const Metadata asked = settingsOf(typed);
    for (const std::string& option : typed.typedOptions) {
        const std::string key = settingKey(option);
        if (!asked.contains(key)) continue;
        const std::string before = textNote(typed.resume, stored, key);
        if (before == asked.at(key)) continue;
        if (!changeable.contains(option)) {
            throw fileError(typed.resume,
                            "was trained with --{} {}, not {}. For a new run from its weights, "
                            "give it to --weights",
                            option, before, asked.at(key));
        }
        fmt::print(stderr, "--{} changes from {} to {}\n", option, printable(before),
                   asked.at(key));
        stored[key] = asked.at(key);
    }
    return stored;
}

}  // namespace

std::optional<Checkpoint> findCheckpoint(const Options& options) {
    if (options.resume.empty()) return std::nullopt;
    const std::filesystem::path path = checkpointPath(options.resume);
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored)) return loadCheckpoint(path);
    if (options.resume != options.save || std::filesystem::exists(options.resume, ignored)) {
        return loadCheckpoint(options.resume);  // to say what is wrong with it
    }
    fmt::print(stderr, "There is no {} yet, so the run starts afresh.\n", path.string());
    return std::nullopt;
}

Options resumedOptions(const Options& typed, const Checkpoint& checkpoint) {
    const std::filesystem::path& path = typed.resume;
    const Model& model = checkpoint.model;
    if (typed.model && parseModel(*typed.model, model.input).text() != model.text()) {
        throw fileError(path, "holds the model '{}', not '{}'", model.name(), *typed.model);
    }

    const Metadata settings = mergedSettings(typed, checkpoint.notes);
    Options options = typed;
    options.recipe = fromSettings(path, settings);
    options.engine = textNote(path, settings, settingKey("engine"));
    if (textNote(path, settings, settingKey("limit")) != kNoLimit) {
        options.limit = std::max(1, numberNote<int>(path, settings, settingKey("limit")));
    }
    options.holdOut = std::max(0, numberNote<int>(path, settings, settingKey("hold-out")));
    if (!std::set<std::string>{"auto", "cpu", "kernels", "fused", "fused-tf32"}.contains(
            options.engine)) {
        throw fileError(path, "has an unknown --engine: {}", options.engine);
    }
    if (options.save.empty()) options.save = path;
    if (options.recipe.epochs < checkpoint.history.epochs()) {
        throw fileError(path, "has done {} epochs already; --epochs counts from the run's start",
                        checkpoint.history.epochs());
    }
    return options;
}

void noteRun(Checkpoint& checkpoint, const Options& options, const Dataset& training) {
    const std::string images =
        fmt::format("{} images with CRC-32 {:08x}", training.count(), checksum(training));
    if (checkpoint.history.epochs() > 0) {
        const std::string before = textNote(options.resume, checkpoint.notes, kImagesKey);
        if (before != images) {
            throw fileError(options.resume, "was trained on {}, and {} gives {}", before,
                            options.data.string(), images);
        }
    }
    checkpoint.notes[kImagesKey] = images;
    for (const auto& [key, value] : settingsOf(options)) checkpoint.notes[key] = value;
}

}  // namespace lab::lenet
