// All the inner loops, for the kLanes and kRegisters that the including file has defined. They are
// in an unnamed namespace, so each such file has a copy of its own.
#pragma once

#include "engines/cpu/vectors/activations.hpp"
#include "engines/cpu/vectors/optimizers.hpp"
#include "engines/cpu/vectors/pixels.hpp"
#include "engines/cpu/vectors/products.hpp"

namespace lab::lenet::cpu {
namespace {

constexpr InstructionSet loopsNamed(const char* name) {
    return {.name = name,
            .lanes = kLanes,
            .multiply = multiply,
            .addDotProducts = addDotProducts,
            .addRowSums = addRowSums,
            .interleave = interleave,
            .poolForward = poolForward,
            .poolBackward = poolBackward,
            .activationForward = activationForward,
            .activationBackward = activationBackward,
            .dropout = dropout,
            .sgdStep = sgdStep,
            .adamStep = adamStep};
}

}  // namespace
}  // namespace lab::lenet::cpu
