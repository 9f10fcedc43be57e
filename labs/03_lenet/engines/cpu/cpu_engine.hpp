// The cpu engine: any model, on several cores and with vector instructions. Like the fused engine,
// it takes a step in two phases, and its threads wait for each other only at the end of each:
//
//   sample phase   a thread takes a group of samples through every layer and back   group.hpp
//   update phase   a thread finishes the gradients of a slice of the parameters,    gradients.hpp
//                  and applies the optimizer to it
//
// Groups and slices are cut by shape alone, and each sum keeps one order. So on one machine the
// results are the same, bit for bit, whatever the number of threads and their timing.
#pragma once

#include <memory>

#include "engines/cpu/instruction_set.hpp"
#include "engines/cpu/team.hpp"
#include "network/engine.hpp"
#include "network/recipe.hpp"

namespace lab::lenet {

// What the engine may use of the machine. By default, the best that there is.
struct Processor {
    int threads = cpu::availableThreads();
    const cpu::InstructionSet* simd = cpu::supportedInstructionSets().front();
};

std::unique_ptr<Engine> makeCpuEngine(const Model& model, const Recipe& recipe,
                                      Processor processor = {});

}  // namespace lab::lenet
