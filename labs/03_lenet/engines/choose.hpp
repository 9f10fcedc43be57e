// From an engine's name to the engine.
#pragma once

#include <memory>
#include <string>

#include "engines/fused_or_not.hpp"

namespace lab::lenet {

// Returns "cpu", "kernels", "fused" or "fused-tf32", and says on standard error which, on what back
// end, and what in it is not the student's. "auto" is the fastest that fits or, in a workspace, the
// student's own kernels. Throws UserError.
std::string chooseEngine(const std::string& requested, const Model& model, const Recipe& recipe);

std::unique_ptr<Engine> makeEngine(const std::string& name, const Model& model,
                                   const Recipe& recipe);

}  // namespace lab::lenet
