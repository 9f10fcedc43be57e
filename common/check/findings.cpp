// Names the mistake behind a finding of the simulator, where the finding alone settles it.
#include <algorithm>
#include <array>
#include <optional>

#include "check/diagnose.hpp"

namespace lab::check {
namespace {

struct NamedFinding {
    Kind kind;
    std::optional<Reason> reason;
    const char* mistake;
};

constexpr auto kAnyReason = std::nullopt;

// The first row that fits is taken.
constexpr std::array kNamedFindings = std::to_array<NamedFinding>({
    {Kind::outOfBounds, Reason::surplusThreads, "missing-guard"},
    {Kind::badLaunch, Reason::emptyGrid, "grid-rounded-down"},
    {Kind::badLaunch, Reason::emptyBlock, "empty-block"},
    {Kind::badLaunch, Reason::tooManyThreads, "too-many-threads"},
    {Kind::badLaunch, Reason::blockTooDeep, "too-many-threads"},
    {Kind::hostPointerInKernel, Reason::hostMemory, "host-pointer"},
    {Kind::hostPointerInKernel, Reason::deviceVariable, "host-pointer"},
    {Kind::hostPointerInKernel, kAnyReason, "unallocated-buffer"},
    {Kind::devicePointerOnHost, kAnyReason, "device-pointer"},
    {Kind::badCopy, Reason::sizeInElements, "size-in-elements"},
    {Kind::uninitializedRead, Reason::sizeInElements, "size-in-elements"},
    {Kind::badCopy, Reason::wrongDirection, "copy-direction"},
    {Kind::badCopy, Reason::notDeviceMemory, "copy-direction"},
    {Kind::badCopy, Reason::notHostMemory, "copy-direction"},
    {Kind::badCopy, Reason::tooLarge, "wrong-size"},
    {Kind::badCopy, Reason::tooLargeForHost, "wrong-size"},
    {Kind::useAfterFree, kAnyReason, "use-after-free"},
    {Kind::uninitializedRead, Reason::accumulateIntoUnwritten, "accumulates-into-output"},
    {Kind::uninitializedRead, Reason::unsetVariable, "unset-variable"},
    {Kind::uninitializedRead, kAnyReason, "unfilled-buffer"},
    {Kind::race, Reason::missingBarrier, "missing-barrier"},
    {Kind::race, Reason::acrossBlocks, "race-across-blocks"},
    {Kind::race, kAnyReason, "shared-cell"},
    {Kind::barrierDivergence, kAnyReason, "divergent-barrier"},
    {Kind::crash, Reason::misaligned, "misaligned-vector"},
});

Mistake mistakeWith(const char* id, Reason reason) { return {id, std::string(adviceFor(reason))}; }

// A buffer allocated in elements is a quarter of the size of one of the exercise's own arrays.
bool isQuarterSized(const Finding& finding, const Trial& trial) {
    const auto fourTimes = [&](const Matrix& matrix) {
        const auto cells = static_cast<std::int64_t>(matrix.size());
        return cells >= 16 && (finding.size == cells / 4 ||
                               (finding.kind == Kind::badCopy && finding.size == cells));
    };
    return trial.exercise->runs == Runs::ThroughDevice &&
           std::ranges::count(trial.matrices, finding.buffer, &Matrix::name) == 0 &&
           std::ranges::any_of(trial.matrices, fourTimes);
}

}  // namespace

std::optional<Mistake> mistakeBehind(const Finding& finding, const Trial& trial) {
    if (!finding.isError) {
        if (finding.reason != Reason::earlyReturn || !trial.found(Kind::uninitializedRead))
            return std::nullopt;
        return mistakeWith("returns-before-barrier", Reason::earlyReturn);
    }
    if (finding.kind == Kind::outOfBounds && trial.exercise->runs == Runs::ThroughDevice &&
        finding.reason != Reason::surplusThreads) {
        if (isQuarterSized(finding, trial))
            return mistakeWith("size-in-elements", Reason::sizeInElements);
        return Mistake{"wrong-size", "A buffer is smaller than the sizes that it is used with."};
    }
    if (finding.reason == Reason::tooLarge && isQuarterSized(finding, trial))
        return mistakeWith("size-in-elements", Reason::sizeInElements);
    // An exercise's cases are small, so it makes no difference which limit stopped it.
    if (finding.kind == Kind::timeout) return mistakeWith("endless-loop", Reason::workLimit);
    if (!finding.reason) return std::nullopt;
    for (const auto& [kind, reason, mistake] : kNamedFindings)
        if (kind == finding.kind && (!reason || reason == finding.reason))
            return mistakeWith(mistake, *finding.reason);
    return std::nullopt;
}

bool spoilsOutputs(const Finding& finding) {
    if (!finding.isError || finding.kind == Kind::outOfBounds) return false;
    if (finding.kind == Kind::race) return finding.reason == Reason::missingBarrier;
    if (finding.kind == Kind::uninitializedRead)
        return finding.reason != Reason::accumulateIntoUnwritten;
    return true;
}

}  // namespace lab::check
