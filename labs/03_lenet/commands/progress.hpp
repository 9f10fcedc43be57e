// A progress bar that follows an engine through a set of images.
#pragma once

#include <fmt/format.h>

#include "core/progress.hpp"
#include "network/trainer.hpp"

namespace lab::lenet {

inline Observer showOn(ProgressBar& bar, int images) {
    return [&bar, images](const Score& /*latest*/, const Score& soFar) {
        bar.update(
            static_cast<double>(soFar.count) / images,
            fmt::format("loss {:.4f}  accuracy {:.2f}%", soFar.loss(), 100 * soFar.accuracy()));
    };
}

inline Evaluation evaluateWithProgress(Engine& engine, const Dataset& test, int classes,
                                       Loss loss) {
    ProgressBar bar("testing");
    return evaluate(engine, test, classes, loss, showOn(bar, test.count()));
}

}  // namespace lab::lenet
