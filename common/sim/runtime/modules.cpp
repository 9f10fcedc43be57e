#include "runtime/modules.hpp"

#include <algorithm>
#include <list>
#include <span>

#include "runtime/context.hpp"

namespace sim {
namespace {

struct Modules : std::list<Module> {};

}  // namespace

Module::Module(const dl_phdr_info& loaded) : loaded(loaded) {
    for (const auto& segment : std::span(loaded.dlpi_phdr, loaded.dlpi_phnum)) {
        const auto* start = reinterpret_cast<const char*>(loaded.dlpi_addr + segment.p_vaddr);
        const void* stop = start + segment.p_memsz;
        const bool isLoaded = segment.p_type == PT_LOAD;  // these come in order of address
        if (isLoaded && begin == nullptr) begin = start;
        if (isLoaded) end = stop;
        // RELRO has the constants that hold addresses: only the loader writes to them.
        if (segment.p_type == PT_GNU_RELRO || (isLoaded && (segment.p_flags & PF_W) == 0)) {
            variables = std::max(variables, stop);
        }
    }
}

Module& addModule(const void* address) {
    const auto addIfItHolds = [](dl_phdr_info* loaded, std::size_t /*size*/, void* wanted) {
        if (Module(*loaded).holds(wanted)) the<Modules>().emplace_back(*loaded);
        return 0;
    };
    if (moduleAt(address) == nullptr) dl_iterate_phdr(addIfItHolds, const_cast<void*>(address));
    return *moduleAt(address);
}

Module* moduleAt(const volatile void* address) {
    for (Module& known : the<Modules>()) {
        if (known.holds(address)) return &known;
    }
    return nullptr;
}

}  // namespace sim
