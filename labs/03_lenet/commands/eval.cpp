// eval: scores stored weights on the test images.
#include <fmt/format.h>

#include "commands/images.hpp"
#include "commands/json.hpp"
#include "commands/progress.hpp"
#include "commands/trace.hpp"
#include "core/print.hpp"
#include "engines/choose.hpp"

namespace lab::lenet {

int eval(const Options& options) {
    const Dataset test = loadImages(options, Split::Test);
    const Weights weights = loadWeightsFor(options, test);
    const Model& model = weights.model;
    requireFit(options, model, test);
    requirePrintable(options, model);

    const std::string engineName = chooseEngine(options.engine, model, options.recipe);
    const std::unique_ptr<Engine> engine = makeEngine(engineName, model, options.recipe);
    engine->setState(TrainingState::startingFrom(weights.parameters));
    engine->setTestData(test);
    const Score score =
        evaluateWithProgress(*engine, test, model.classes(), options.recipe.loss).score;

    showTrace(options, engineName, weights, test);
    if (options.json) {
        Json report = describeRun(engineName, model);
        report.update({{"count", score.count},
                       {"correct", score.correct},
                       {"accuracy", score.accuracy()},
                       {"loss", score.loss()}});
        fmt::print("{}", toText(report));
    } else {
        fmt::print("{} of {} right: accuracy {:.2f}%, loss {:.4f}\n", withCommas(score.correct),
                   withCommas(score.count), 100 * score.accuracy(), score.loss());
    }
    return 0;
}

}  // namespace lab::lenet
