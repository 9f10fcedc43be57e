// The tuned GPU engine, for the models `tp` and `relu`. It does the same arithmetic as the others,
// but many steps of training are one kernel. Handout 4 walks through it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engines/fused/limits.hpp"
#include "network/engine.hpp"
#include "network/model.hpp"
#include "network/recipe.hpp"

namespace lab::lenet {

// Why the engine cannot run this model here, if it cannot. It takes any recipe.
std::optional<std::string> whyNotFused(const Model& model, Precision precision,
                                       const DeviceLimits& limits = DeviceLimits::ofThisDevice());

// Throws UserError with whyNotFused's reason.
std::unique_ptr<Engine> makeFusedEngine(const Model& model, const Recipe& recipe,
                                        Precision precision,
                                        const DeviceLimits& limits = DeviceLimits::ofThisDevice());

}  // namespace lab::lenet
