// The course's own program is linked with the fused engine, and a student's with not_fused.cpp.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "network/engine.hpp"
#include "network/recipe.hpp"

namespace lab::lenet {

// The fused engine on the tensor cores, which keep fewer bits of each factor.
constexpr const char* kTf32Engine = "fused-tf32";

inline bool isFused(const std::string& engine) { return engine.starts_with("fused"); }

bool isInWorkspace();

std::optional<std::string> obstacleToFused(const std::string& name, const Model& model);

// fused-groups is the fused engine without its grid barrier, and fused-phases is that with one
// image at a time: the steps that handout 4 measures. The last step is "fused".
std::unique_ptr<Engine> makeFusedStep(const std::string& name, const Model& model,
                                      const Recipe& recipe);

}  // namespace lab::lenet
