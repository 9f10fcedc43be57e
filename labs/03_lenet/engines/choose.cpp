#include "engines/choose.hpp"

#include <fmt/ranges.h>

#include <optional>

#include "core/error.hpp"
#include "device/backend.hpp"
#include "engines/cpu/cpu_engine.hpp"
#include "engines/kernels/kernel_operations.hpp"
#include "network/layer_engine.hpp"

namespace lab::lenet {

std::string chooseEngine(const std::string& requested, const Model& model, const Recipe& recipe) {
    std::string name = requested;
    if (requested == "auto") name = isInWorkspace() ? "kernels" : kSimulated ? "cpu" : "fused";
    if (name != "cpu") requireDevice();

    std::string remark;
    if (const auto reason = isFused(name) ? obstacleToFused(name, model) : std::nullopt) {
        if (requested != "auto") throw UserError("the {} engine cannot be used: {}", name, *reason);
        name = "kernels";
        remark = fmt::format(" (not fused: {})", *reason);
    }
    fmt::print(
        stderr, "Back end: {}. Engine: {}{}\n",
        name == "cpu" ? fmt::format("{}, with no kernel to run", kBackend) : describeBackend(),
        name, remark);
    if (name == "cpu" && isInWorkspace())
        fmt::print(stderr,
                   "The cpu engine is the course's own code, and runs none of your kernels.\n");
    if (const auto parts = partsWithGivenKernels(model, recipe);
        name == "kernels" && !parts.empty())
        fmt::print(stderr, "Given kernels stand in for these parts, which have no exercise: {}\n",
                   fmt::join(parts, ", "));
    return name;
}

std::unique_ptr<Engine> makeEngine(const std::string& name, const Model& model,
                                   const Recipe& recipe) {
    if (isFused(name)) return makeFusedStep(name, model, recipe);
    if (name == "cpu") return makeCpuEngine(model, recipe);
    // About a tenth of a second's work, or as little as there can be.
    const int imagesPerReport = kSimulated ? recipe.batch : 4096;
    return makeLayerEngine(makeKernelOperations(), model, recipe, imagesPerReport);
}

}  // namespace lab::lenet
