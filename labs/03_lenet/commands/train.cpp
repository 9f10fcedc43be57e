// train: learns a model's weights from a data set, and tests and saves them after each epoch.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "commands/engine_timer.hpp"
#include "commands/images.hpp"
#include "commands/json.hpp"
#include "commands/metrics.hpp"
#include "commands/progress.hpp"
#include "commands/resume.hpp"
#include "commands/saver.hpp"
#include "commands/trace.hpp"
#include "core/files.hpp"
#include "core/interrupt.hpp"
#include "core/print.hpp"
#include "engines/choose.hpp"
#include "network/settings.hpp"

namespace lab::lenet {
namespace {

// Guessing scores 2.3. A tanh network whose weights explode can stay clear of NaN, but not of this.
constexpr double kHopelessLoss = 30;

Checkpoint startOfRun(const Options& options, const Dataset& images) {
    if (!options.weights.empty()) {
        const Weights weights = loadWeightsFor(options, images);
        return {weights.model, TrainingState::startingFrom(weights.parameters), {}, weights.notes};
    }
    const Model model = parseModel(options.model.value_or("tp"), {1, images.height, images.width});
    return {model, TrainingState::startingFrom(initialParameters(model, options.recipe)), {}, {}};
}

// Takes a checkpoint from one epoch to the next.
class Run {
public:
    Run(const Options& options, Checkpoint start, const Dataset& training, const Dataset& test)
        : options_(options),
          recipe_(options.recipe),
          images_(training.count()),
          test_(test),
          checkpoint_(std::move(start)),
          saver_(options, checkpoint_) {
        recipe_.batch = std::min(recipe_.batch, images_);
        engineName_ = chooseEngine(options.engine, model(), recipe_);
        engine_ = makeEngine(engineName_, model(), recipe_);
        engine_->setState(checkpoint_.state);
        engine_->setTrainingData(training);
        engine_->setTestData(test);
    }

    // Returns the exit status.
    int carryOut(const std::vector<std::string>& classes) {
        fmt::print(stderr, "Training {} parameters on {} images, {} at a time\n",
                   withCommas(std::ssize(checkpoint_.state.parameters)), withCommas(images_),
                   recipe_.batch);
        if (epochsDone() > 0) {
            fmt::print(stderr, "Resuming after epoch {} of {}\n", epochsDone(), recipe_.epochs);
        }
        try {
            const InterruptGuard guard;
            while (epochsDone() < recipe_.epochs) runEpoch();
        } catch (const Interrupted& interrupted) {
            fmt::print(stderr, "Stopped in epoch {}. {}\n", epochsDone() + 1,
                       saver_.whereToResume());
            return interrupted.exitStatus;
        }
        saver_.afterRun(checkpoint_);
        report(classes);
        return 0;
    }

private:
    const Model& model() const { return checkpoint_.model; }
    int epochsDone() const { return checkpoint_.history.epochs(); }

    std::string describeAccuracy() const {
        return fmt::format("{} accuracy {:.2f}%", options_.holdOut > 0 ? "held-out" : "test",
                           100 * tested_.score.accuracy());
    }

    void runEpoch() {
        const std::string label = fmt::format("epoch {}/{}", epochsDone() + 1, recipe_.epochs);
        Score score;
        const EngineTime time = timeEngine(engineName_, [&] { score = trainWithProgress(label); });
        seconds_.push_back(time.milliseconds / 1000);

        checkpoint_.state = engine_->state();
        for (const float weight : checkpoint_.state.parameters) stopUnless(std::isfinite(weight));
        tested_ = evaluateWithProgress(*engine_, test_, model().classes(), recipe_.loss);
        stopUnless(tested_.score.loss() < kHopelessLoss);

        checkpoint_.history.training.push_back(score);
        checkpoint_.history.test.push_back(tested_.score);
        saver_.afterEpoch(checkpoint_);
        fmt::print(options_.text(), "{}  loss {:.4f}  {}  {}\n", label, score.loss(),
                   describeAccuracy(), time.describe("s", 1000));
        std::fflush(options_.text());
    }

    Score trainWithProgress(const std::string& label) {
        ProgressBar bar(label);
        const Observer show = showOn(bar, images_);
        const auto observe = [&](const Score& latest, const Score& soFar) {
            InterruptGuard::throwIfAsked();
            stopUnless(std::isfinite(latest.lossSum));
            checkpoint_.history.stretches.push_back(latest);
            show(latest, soFar);
        };
        return trainEpoch(*engine_, recipe_, epochsDone(), images_, observe);
    }

    // A run that has diverged must not replace its last good checkpoint.
    void stopUnless(bool healthy) const {
        if (healthy) return;
        throw std::runtime_error(
            fmt::format("the loss turned NaN or blew up in epoch {}. Try a learning rate lower "
                        "than --lr {:g}{}. {}",
                        epochsDone() + 1, recipe_.rate,
                        engineName_ == "kernels" ? ", or look for a wrong kernel with compare" : "",
                        saver_.whereToResume()));
    }

    void report(const std::vector<std::string>& classes) {
        if (seconds_.empty()) {
            tested_ = evaluateWithProgress(*engine_, test_, model().classes(), recipe_.loss);
            fmt::print(options_.text(), "The run had ended: {}. {}\n", describeAccuracy(),
                       "A larger --epochs takes it further.");
        }
        Json run = describeRun(engineName_, model());
        if (options_.holdOut > 0) run["held_out"] = options_.holdOut;
        if (!options_.metrics.empty()) {
            Json metrics = {{"kind", "metrics"}};
            metrics.update(run);
            metrics.update({{"settings", toSettings(recipe_)},
                            {"epochs", describeEpochs(checkpoint_.history, seconds_)},
                            {"steps", describeSteps(checkpoint_.history, recipe_)},
                            {"classes", classes},
                            {"confusion", tested_.confusion}});
            writeFileAtomically(options_.metrics, toText(metrics));
        }
        showTrace(options_, engineName_, checkpoint_.weights(), test_);
        run.update({{"accuracy", tested_.score.accuracy()},
                    {"loss", tested_.score.loss()},
                    {"epoch_seconds", seconds_}});
        if (options_.json) fmt::print("{}", toText(run));
    }

    const Options& options_;
    Recipe recipe_;
    int images_;
    const Dataset& test_;
    Checkpoint checkpoint_;
    Saver saver_;
    std::string engineName_;
    std::unique_ptr<Engine> engine_;
    std::vector<double> seconds_;  // of the epochs since the start, or since resuming
    Evaluation tested_;
};

void checkOutputs(const Options& options) {
    for (const auto& path : {options.save, options.metrics}) {
        if (!path.empty()) requireWritable(path);
    }
    if (options.save.empty() || isStream(options.save)) return;
    const auto resolved = [](const auto& path) {
        return weakly_canonical(std::filesystem::current_path() / path);
    };
    for (const auto& path : {options.metrics, options.dump}) {
        if (resolved(path) == resolved(options.save)) {
            throw fileError(path, "would replace the weights that --save puts there");
        }
    }
}

}  // namespace

int train(const Options& typed) {
    const std::optional<Checkpoint> resumed = findCheckpoint(typed);
    const Options options = resumed ? resumedOptions(typed, *resumed) : typed;
    checkOutputs(options);

    Dataset training = loadImages(options, Split::Train);
    const Dataset test =
        options.holdOut > 0 ? holdOut(training, options.holdOut) : loadImages(options, Split::Test);
    Checkpoint start = resumed ? *resumed : startOfRun(options, training);
    requireFit(options, start.model, training);
    requireFit(options, start.model, test);
    requirePrintable(options, start.model);
    const std::vector<std::string> classes = classNames(options, start.model);
    if (!options.save.empty()) noteRun(start, options, training);

    return Run(options, std::move(start), training, test).carryOut(classes);
}

}  // namespace lab::lenet
