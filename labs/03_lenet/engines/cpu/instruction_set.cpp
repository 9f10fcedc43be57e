#include "engines/cpu/instruction_set.hpp"

namespace lab::lenet::cpu {

std::vector<const InstructionSet*> supportedInstructionSets() {
    std::vector<const InstructionSet*> sets;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) sets.push_back(&kAvx512);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) sets.push_back(&kAvx2);
#endif
    sets.push_back(&kBaseline);
    return sets;
}

}  // namespace lab::lenet::cpu
