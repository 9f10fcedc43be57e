// The inner loops for x86-64 processors with AVX2.
#include "engines/cpu/vectors/prelude.hpp"

namespace lab::lenet::cpu {
namespace {
constexpr int kLanes = 8;
constexpr int kRegisters = 16;
}  // namespace
}  // namespace lab::lenet::cpu

LABS_BEGIN_TARGET("avx2,fma")
#include "engines/cpu/vectors/loops.hpp"
LABS_END_TARGET

constinit const lab::lenet::cpu::InstructionSet lab::lenet::cpu::kAvx2 = loopsNamed("AVX2");
