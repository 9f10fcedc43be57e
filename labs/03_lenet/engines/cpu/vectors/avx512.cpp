// The inner loops for x86-64 processors with AVX-512.
#include "engines/cpu/vectors/prelude.hpp"

namespace lab::lenet::cpu {
namespace {
constexpr int kLanes = 16;
constexpr int kRegisters = 32;
}  // namespace
}  // namespace lab::lenet::cpu

LABS_BEGIN_TARGET("avx512f,fma")
#include "engines/cpu/vectors/loops.hpp"
LABS_END_TARGET

constinit const lab::lenet::cpu::InstructionSet lab::lenet::cpu::kAvx512 = loopsNamed("AVX-512");
