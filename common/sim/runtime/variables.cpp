// Storage for __constant__, __device__ and __managed__ variables.
#include <sim/rewritten.hpp>

#include "runtime/allocation.hpp"
#include "runtime/context.hpp"

namespace {

sim::Space spaceOf(cuda_sim::Storage storage) {
    switch (storage) {
        case cuda_sim::Storage::constant: return sim::Space::constant;
        case cuda_sim::Storage::managed: return sim::Space::managed;
        default: return sim::Space::device;
    }
}

}  // namespace

void* cuda_sim::placeVariable(const volatile void* original, size_t bytes, Storage storage,
                              const char* name, Element element) {
    const sim::SimulatorScope scope;
    sim::Buffer& buffer = sim::createVariable(bytes, spaceOf(storage), name, element);
    return std::memcpy(buffer.data, const_cast<const void*>(original), bytes);
}
