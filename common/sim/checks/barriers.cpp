#include "checks/barriers.hpp"

#include <fmt/format.h>
#include <unwind.h>

#include <algorithm>
#include <bit>

#include "runtime/findings.hpp"
#include "runtime/scheduler.hpp"

namespace sim {
namespace {

ThreadPlace placeInBlock(std::size_t thread) { return {blockIdx, coordinates(thread, blockDim)}; }

// Unoptimised code keeps the order of its source.
bool comesAfter(const void* site, const void* barrier) {
    return site > barrier && _Unwind_FindEnclosingFunction(const_cast<void*>(site)) ==
                                 _Unwind_FindEnclosingFunction(const_cast<void*>(barrier));
}

}  // namespace

void checkBarrier(std::span<const void* const> sites, std::span<const void* const> lastStores) {
    const auto waiting =
        std::ranges::find_if(sites, [](const void* site) { return site != nullptr; });
    const void* barrier = *waiting;
    const auto complain = [&](Severity severity, std::size_t thread, const void* elsewhere,
                              Reason reason, const char* message) {
        reportAt(barrier, Kind::barrierDivergence, severity, [&](Finding& finding) {
            finding.reason = reason;
            finding.message = message;
            finding.place = placeInBlock(waiting - sites.begin());
            finding.other = {lineOf(elsewhere), placeInBlock(thread),
                             sites[thread] != nullptr ? Action::wait : Action::leave};
        });
    };

    std::optional<std::size_t> leftEarly;
    for (std::size_t thread = 0; thread < sites.size(); ++thread) {
        if (sites[thread] == barrier) continue;
        if (sites[thread] != nullptr) {
            return complain(Severity::error, thread, sites[thread], Reason::differentBarriers,
                            "threads of one block wait at different barriers");
        }
        if (comesAfter(lastStores[thread], barrier)) {
            return complain(Severity::error, thread, lastStores[thread], Reason::skippedBarrier,
                            "some threads skip this barrier and go on working");
        }
        if (!leftEarly) leftEarly = thread;
    }
    if (!leftEarly) return;
    complain(Severity::warning, *leftEarly, nullptr, Reason::earlyReturn,
             "some threads end without reaching this barrier");
}

void reportMissingLanes(unsigned warp, unsigned lanes, unsigned missing, const void* site) {
    reportAt(site, Kind::barrierDivergence, Severity::error, [&](Finding& finding) {
        finding.reason = Reason::missingLanes;
        finding.message =
            fmt::format("lanes {:#010x} are in the mask, but wait elsewhere", missing);
        finding.place = placeInBlock(warp * kWarpSize + std::countr_zero(lanes));
    });
}

}  // namespace sim
