// The images that a subcommand works on, checked against its model.
#pragma once

#include <string>
#include <vector>

#include "commands/options.hpp"
#include "formats/idx.hpp"
#include "network/weights_file.hpp"

namespace lab::lenet {

// Up to --limit images. A student's kernels on the simulator get a small limit if none is given.
Dataset loadImages(const Options& options, Split split);

// Takes the last `count` images out of `training`, and returns them.
Dataset holdOut(Dataset& training, int count);

// The test images up to those that --index and --count choose.
Dataset loadChosenImages(const Options& options);

// The file or folder that --weights names. A --model that states no input takes these images.
Weights loadWeightsFor(const Options& options, const Dataset& images);

// Throws UserError, with both shapes, unless the model takes these images and has their classes.
void requireFit(const Options& options, const Model& model, const Dataset& images);

// What --classes gave, or else the numbers.
std::vector<std::string> classNames(const Options& options, const Model& model);

}  // namespace lab::lenet
