// The inner loops for every 64-bit processor: SSE2 on x86-64, and NEON on ARM.
#include "engines/cpu/vectors/prelude.hpp"

namespace lab::lenet::cpu {
namespace {
constexpr int kLanes = 4;
#ifdef __aarch64__
constexpr int kRegisters = 32;
#else
constexpr int kRegisters = 16;
#endif
}  // namespace
}  // namespace lab::lenet::cpu

#include "engines/cpu/vectors/loops.hpp"

constinit const lab::lenet::cpu::InstructionSet lab::lenet::cpu::kBaseline = loopsNamed("baseline");
