#include "runtime/findings.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/debugger.hpp"
#include "runtime/grid.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

struct Findings : std::list<Finding> {};
struct FindingsBySite : std::unordered_map<std::uint64_t, Finding*> {};

bool sameLineAndKind(const Finding& left, const Finding& right) {
    return left.kind == right.kind && left.where == right.where;
}

void merge(Finding& kept, const Finding& repeated) {
    ++kept.count;
    // A bad index into a shared array is seen twice: the second time, with the array's name.
    if (kept.reason == Reason::arrayIndex && !repeated.buffer.empty()) {
        const Finding first = std::exchange(kept, repeated);
        kept.count = first.count;
        kept.moment = first.moment;
    }
    if (repeated.buffer.empty() || repeated.buffer == kept.buffer) return;
    if (std::ranges::count(kept.alsoBuffers, repeated.buffer) == 0) {
        kept.alsoBuffers.push_back(repeated.buffer);
    }
}

}  // namespace

void Finding::setBuffer(const Buffer& subject) {
    buffer =
        subject.name.empty() && subject.parameter != nullptr ? subject.parameter : subject.name;
    allocated = lineOf(subject.allocatedAt);
    size = subject.bytes / elementBytes(subject);
}

Finding* report(Finding finding, const Buffer* subject) {
    if (!checking) return nullptr;
    requireOrder();
    if (subject != nullptr) finding.setBuffer(*subject);
    if (finding.where.line == 0) finding.where = lineOf(callingSite());
    if (runningLaunch() != nullptr) {
        const LaunchRecord& launch = runningLaunch()->record;
        if (finding.where.line == 0) finding.where = {launch.file, launch.line};
        finding.kernel = launch.kernel;
        finding.launch = launch.number;
        finding.calledFrom = {absolutePath(launch.file), launch.line};
        if (!finding.place) finding.place = {blockIdx, threadIdx};
    } else if (finding.kind == Kind::devicePointerOnHost || finding.kind == Kind::badCopy) {
        finding.calledFrom = lineOf(callingSite("", 1));
    }
    if (finding.where.line != 0) finding.where.file = absolutePath(finding.where.file);
    for (Finding& known : the<Findings>()) {
        if (sameLineAndKind(known, finding) && known.severity == finding.severity &&
            !known.withdrawn) {
            merge(known, finding);
            return &known;
        }
    }
    if (debugger != nullptr) finding.moment = debugger->passMoment();
    return &the<Findings>().emplace_back(std::move(finding));
}

Finding*& findingAt(const void* site, Kind kind, Severity severity) {
    requireOrder();
    const std::uint64_t key = reinterpret_cast<std::uintptr_t>(site) << 8U |
                              static_cast<unsigned>(kind) << 1U | static_cast<unsigned>(severity);
    return the<FindingsBySite>()[key];
}

std::list<Finding>& allFindings() { return the<Findings>(); }

std::list<Finding> findings() {
    std::list<Finding> shown = the<Findings>();
    shown.remove_if([](const Finding& finding) { return finding.withdrawn; });
    const auto isCovered = [&](const Finding& warning) {
        return warning.severity == Severity::warning &&
               std::ranges::any_of(shown, [&](const Finding& other) {
                   return other.severity == Severity::error && sameLineAndKind(other, warning);
               });
    };
    shown.remove_if(isCovered);
    return shown;
}

}  // namespace sim
