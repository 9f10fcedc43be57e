// Every value and gradient that the cpu engine computes for a few images, for --print and compare.
#pragma once

#include <span>

#include "engines/cpu/instruction_set.hpp"
#include "formats/idx.hpp"
#include "network/trace.hpp"

namespace lab::lenet {

// `batch` lists the images. Dropout is off.
Trace<float> traceOnCpu(const Model& model, const std::vector<float>& parameters, Loss loss,
                        const Dataset& data, std::span<const int> batch,
                        const cpu::InstructionSet& simd = *cpu::supportedInstructionSets().front());

}  // namespace lab::lenet
