// Every value of one pass through the network, forward and backward: for --print, --dump, compare.
#pragma once

#include <string>

#include "commands/options.hpp"
#include "formats/idx.hpp"
#include "network/operations.hpp"
#include "network/trace.hpp"
#include "network/weights_file.hpp"

namespace lab::lenet {

// Runs the images that --index and --count choose, as one batch and without dropout.
template <typename T>
Trace<T> trace(Operations<T>& operations, const Options& options, const Weights& weights,
               const Dataset& images);

// The same on an engine. The fused engine stores no layers, so it lends those of the kernels
// engine.
Trace<float> traceEngine(const std::string& engine, const Options& options, const Weights& weights,
                         const Dataset& images);

// Throws UserError if --print names something that this model lacks.
void requirePrintable(const Options& options, const Model& model);

// Carries out --print and --dump.
void showTrace(const Options& options, const std::string& engine, const Weights& weights,
               const Dataset& images);

}  // namespace lab::lenet
