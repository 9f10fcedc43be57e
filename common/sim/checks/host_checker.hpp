// Checks the accesses of host code: device pointers, the bounds of what malloc gave, and results
// that no kernel wrote.
#pragma once

#include "checks/memory_faults.hpp"
#include "checks/tracer.hpp"
#include "runtime/arena.hpp"
#include "runtime/copies.hpp"
#include "runtime/debugger.hpp"
#include "runtime/timeline.hpp"

namespace sim {

inline constinit AccumulationWatch hostAccumulation;

// Where the host last was, for a crash that leaves no stack to tell.
inline const void* lastHostSite = nullptr;

// Of the host's accesses, a trace has only those to the arrays that a harness gave it.
inline bool isTraced(const Buffer& buffer) { return tracer != nullptr && buffer.fromHarness; }

// Whether the access is sound, as far as can be told without a call. If not, checkHostAccess()
// follows.
[[gnu::always_inline]] inline bool checkHostQuickly(const Access& access) {
    lastHostSite = access.site;
    if (const Buffer* buffer = arena.find(access.address)) {
        if (!buffer->hostCanUse() || buffer->freed) return false;
        if (buffer->deviceCanUse() && !the<Timeline>().isIdle()) return false;
        if (!buffer->holds(access.address, access.bytes) || isTraced(*buffer)) return false;
        if (access.isWrite && debugger != nullptr && buffer->fromHarness) return false;
        if (buffer->deviceCanUse() && !access.isWrite) hostSight.look(access.address, access.bytes);
    }
    if (access.isWrite) return !hostAccumulation.watches(access.address);
    return access.bytes < 4 || !isUnwritten(wordAt(access.address));
}

void checkHostAccess(const Access& access);

}  // namespace sim
