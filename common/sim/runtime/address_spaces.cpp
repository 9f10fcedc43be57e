// The intrinsics that tell which kind of memory an address is in, and where their caller runs.
#include <sim/intrinsics.hpp>
#include <sim/nvcc.hpp>

#include "runtime/arena.hpp"
#include "runtime/context.hpp"

namespace sim {
namespace {

Space spaceAt(const void* address) {
    const SimulatorScope scope;
    const Buffer* buffer = arena.find(address);
    return buffer != nullptr ? buffer->space : Space::host;
}

}  // namespace
}  // namespace sim

bool cuda_sim::isKernelRunning() { return sim::running == sim::Running::kernel; }

unsigned __isShared(const void* address) { return sim::spaceAt(address) == sim::Space::shared; }
unsigned __isConstant(const void* address) { return sim::spaceAt(address) == sim::Space::constant; }

unsigned __isGlobal(const void* address) {
    using enum sim::Space;
    const sim::Space space = sim::spaceAt(address);
    return space == device || space == managed || space == pinned;
}
