// A recipe as text, under the names of train's options: how a checkpoint stores it.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "formats/safetensors.hpp"
#include "network/recipe.hpp"

namespace lab::lenet {

template <typename Choice>
using Names = std::map<std::string, Choice>;

inline const Names<Loss> kLossNames = {{"cross-entropy", Loss::CrossEntropy},
                                       {"smoothed", Loss::SmoothedCrossEntropy},
                                       {"squared-error", Loss::SquaredError}};
inline const Names<Optimizer> kOptimizerNames = {{"adam", Optimizer::Adam},
                                                 {"sgd", Optimizer::Sgd}};
inline const Names<Schedule> kScheduleNames = {{"constant", Schedule::Constant},
                                               {"one-cycle", Schedule::OneCycle}};
inline const Names<Initialisation> kInitialisationNames = {
    {"glorot-uniform", Initialisation::GlorotUniform},
    {"glorot-normal", Initialisation::GlorotNormal},
    {"he-uniform", Initialisation::HeUniform},
    {"he-normal", Initialisation::HeNormal}};

// The metadata key of an option's value: "train.lr".
inline std::string settingKey(const std::string& option) { return "train." + option; }

Metadata toSettings(const Recipe& recipe);

// Throws UserError, naming `path` and the setting.
Recipe fromSettings(const std::filesystem::path& path, const Metadata& settings);

}  // namespace lab::lenet
