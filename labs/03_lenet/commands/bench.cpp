// bench: checks engines against the reference, then times an epoch and inference on each.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "commands/bench_trial.hpp"
#include "commands/engine_timer.hpp"
#include "commands/images.hpp"
#include "commands/json.hpp"
#include "core/error.hpp"
#include "engines/choose.hpp"
#include "network/trainer.hpp"

namespace lab::lenet {
namespace {

constexpr double kTrialTolerance = 0.01;
constexpr double kTf32TrialTolerance = 0.05;  // as for the peers, which also round to TF32
constexpr int kInferenceRepeats = 21;

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

class Bench {
public:
    Bench(const Options& options, const Model& model, const Dataset& training, const Dataset& test)
        : options_(options),
          model_(model),
          images_(training.count()),
          testImages_(test.count()),
          trial_(model, options.recipe, training, test, options.batches) {
        if (!options.exportTo.empty()) trial_.exportTo(options.exportTo);
    }

    void timeEpoch(const std::string& name, int batch) {
        const Recipe recipe = recipeFor(batch);
        const std::unique_ptr<Engine> engine = makeEngine(name, model_, recipe);
        trial_.prepare(*engine);
        int epoch = 0;
        measure(name, "epoch", batch, trial_.trainingError(*engine, batch), options_.repeats,
                [&] { trainEpoch(*engine, recipe, epoch++, images_); });
    }

    void timeInference(const std::string& name) {
        const int batch = std::ranges::max(options_.batches);
        const std::unique_ptr<Engine> engine = makeEngine(name, model_, recipeFor(batch));
        trial_.prepare(*engine);
        measure(name, "inference", testImages_, trial_.inferenceError(*engine), kInferenceRepeats,
                [&] { engine->classify(0, testImages_); });
    }

    void skip(const std::string& name, const std::string& reason) {
        skipped_.push_back({{"contender", name}, {"reason", reason}});
        if (!options_.json) fmt::print("{:<14}left out: {}\n", name, reason);
    }

    bool passed() const { return passed_; }
    Json report() const {
        return {{"backend", kBackend},
                {"images", images_},
                {"results", results_},
                {"skipped", skipped_}};
    }

private:
    Recipe recipeFor(int batch) const {
        Recipe recipe = options_.recipe;
        recipe.batch = batch;
        return recipe;
    }

    void measure(const std::string& name, const char* work, int batch, double error, int repeats,
                 const std::function<void()>& run) {
        const bool tf32 = name == kTf32Engine;
        const bool right = error <= (tf32 ? kTf32TrialTolerance : kTrialTolerance);
        passed_ = passed_ && right;
        std::vector<double> samples;
        EngineTime time;
        for (int i = 0; right && i < repeats; ++i) {
            time = timeEngine(name, run);
            samples.push_back(time.milliseconds);
        }
        if (right) time.milliseconds = median(samples);
        results_.push_back({{"contender", name},
                            {"processor", name == "cpu" ? "cpu"
                                          : kSimulated  ? "simulator"
                                                        : "gpu"},
                            {"precision", tf32 ? "tf32" : "fp32"},
                            {"work", work},
                            {"batch", batch},
                            {"error", error},
                            {"ms", right ? Json(median(samples)) : Json()},
                            {"samples_ms", samples}});
        if (time.estimate) results_.back()["estimated_ms"] = *time.estimate;
        if (options_.json) return;
        fmt::print("{:<14}{:<11}{:>6} images at a time  {}\n", name, work, batch,
                   right ? fmt::format("{:>13}", time.describe("ms", 1))
                         : fmt::format("WRONG RESULT, off by {:.2g}", error));
    }

    const Options& options_;
    Model model_;
    int images_, testImages_;
    Trial trial_;
    Json results_ = Json::array();
    Json skipped_ = Json::array();
    bool passed_ = true;
};

}  // namespace

int bench(const Options& options) {
    const Model model = parseModel("tp");
    const Dataset training = loadImages(options, Split::Train);
    const Dataset test = loadImages(options, Split::Test);
    requireFit(options, model, training);
    requireFit(options, model, test);
    for (const int batch : options.batches)
        if (batch > training.count())
            throw UserError("a batch of {} needs more than the {} training images", batch,
                            training.count());

    std::vector<std::string> names;
    for (const std::string& name : options.engines)
        names.push_back(name.starts_with("fused-") ? name
                                                   : chooseEngine(name, model, options.recipe));

    Bench timings(options, model, training, test);
    for (const std::string& name : names) {
        if (const auto reason = name == kTf32Engine ? obstacleToFused(name, model) : std::nullopt) {
            timings.skip(name, *reason);
            continue;
        }
        for (const int batch : options.batches) timings.timeEpoch(name, batch);
        if (name == kTf32Engine || !name.starts_with("fused-")) timings.timeInference(name);
    }
    if (options.json) fmt::print("{}", toText(timings.report()));
    return timings.passed() ? 0 : kExitWrongWork;
}

}  // namespace lab::lenet
