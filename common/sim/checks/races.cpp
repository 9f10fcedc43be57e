#include "checks/races.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "checks/limits.hpp"
#include "checks/memory_faults.hpp"
#include "checks/stream_races.hpp"
#include "runtime/grid.hpp"
#include "runtime/timeline.hpp"

namespace sim {
namespace {

using cuda_sim::Atomic;

Touch touchOf(Atomic kind) {
    if (kind == Atomic::accumulate) return Touch::accumulate;
    return kind == Atomic::compare ? Touch::compare : Touch::replace;
}

// The reasons that say only that two threads of a launch meet at a cell.
bool isPlainRace(const Finding& finding) {
    return finding.reason == Reason::sameCell || finding.reason == Reason::missingBarrier ||
           finding.reason == Reason::acrossBlocks || finding.reason == Reason::sameValue ||
           finding.reason == Reason::sharedUpdate;
}

}  // namespace

Cells::Cells(Buffer& buffer, const Access& access) {
    const auto offset = static_cast<std::size_t>(access.address - buffer.data);
    if ((offset | access.bytes) % 4 != 0 && buffer.history.cellShift() != 0) {
        if (buffer.space != Space::shared && core != nullptr && core->isAhead) requireOrder();
        buffer.history.useByteCells(buffer.bytes);
    }
    first = offset >> buffer.history.cellShift();
    end = (offset + access.bytes) >> buffer.history.cellShift();
}

const void* siteOf(Visit visit, const void* nearby) {
    constexpr std::uintptr_t kSpan = std::uintptr_t{1} << Visit::kCodeBits;
    const std::uintptr_t lowest = reinterpret_cast<std::uintptr_t>(nearby) - kSpan / 2;
    return reinterpret_cast<const void*>(lowest + (visit.code - lowest) % kSpan);
}

void RaceDetector::startLaunch() {
    order.startWork();
    racesSpanWarps_ = false;
    findings_.clear();
}

void RaceDetector::finishLaunch(const std::string& indexRemark) {
    order.finishWork();
    const bool hasWarps = blockDim.x * blockDim.y * blockDim.z > kWarpSize;
    for (Finding* finding : findings_) {
        const bool lacksBarrier = finding->reason == Reason::missingBarrier;
        if (lacksBarrier && hasWarps && !racesSpanWarps_)
            finding->finerAdvice = advice::kWithinWarp;
        if (lacksBarrier || !isPlainRace(*finding) || indexRemark.empty()) continue;
        finding->remark = indexRemark;
        if (finding->reason == Reason::sameValue) finding->finerAdvice = advice::kIdleIndex;
    }
}

// ---- Accesses

void RaceDetector::read(Buffer& buffer, const Access& access) {
    if (isContended(buffer)) return accessAmongCores(buffer, access);
    const Tick floor = order.floorFor(buffer);
    const auto [first, end] = Cells(buffer, access);
    Visit* reads = buffer.history.reads(buffer.bytes);
    bool mayRace = buffer.history.newestWrite >= floor;
    for (std::size_t cell = first; cell < end; ++cell) {
        if (const Visit writer = mayRace ? buffer.history.lastWrite(cell) : Visit{};
            order.isConcurrent(writer, floor)) {
            if (writer.touch() > Touch::accumulate) {
                reportReadBesideAtomic(buffer, access, writer, writer.touch());
            } else {
                racyRead_ = {access.address, &reportRace(buffer, access, writer, true)};
            }
            mayRace = false;
        }
        keepOldest(reads[cell], visit(access.site), floor);
    }
}

void RaceDetector::write(Buffer& buffer, const Access& access) {
    if (isContended(buffer)) return accessAmongCores(buffer, access);
    const Tick floor = order.floorFor(buffer);
    const auto [first, end] = Cells(buffer, access);
    Visit* writes = buffer.history.writes(buffer.bytes);
    bool raced = false;
    for (std::size_t cell = first; cell < end; ++cell) {
        const Visit writer = std::exchange(writes[cell], visit(access.site));
        if (writer.tick < order.workStart())
            noteProgress();  // an endless loop runs out of new cells
        if (raced) continue;
        if (order.isConcurrent(writer, floor)) {
            overwrite_ = {&buffer, access, writer, {}};
            overwrite_.access.bytes = std::min(access.bytes, overwrite_.before.size());
            std::copy_n(access.address, overwrite_.access.bytes, overwrite_.before.begin());
            raced = true;
        } else if (const Visit reader = buffer.history.lastRead(cell);
                   order.isConcurrent(reader, floor)) {
            reportRace(buffer, access, reader, false);
            // The reader found nothing there only because it came too early.
            if (writer.tick < floor) withdrawUnwrittenRead(siteOf(reader, access.site));
            raced = true;
        }
    }
    buffer.history.newestWrite = order.now();
}

void RaceDetector::atomic(Buffer& buffer, const Access& access, Atomic kind, Scope scope) {
    const Tick floor = order.floorFor(buffer);
    const auto [first, end] = Cells(buffer, access);
    Visit* writes = buffer.history.writes(buffer.bytes);
    Visit own = visit(access.site, touchOf(kind));
    if (scope == Scope::block) own.how += Visit::kWithinBlock;

    const Visit writer = writes[first];
    const Visit reader = buffer.history.lastRead(first);
    const bool isNarrow = own.isWithinBlock() || writer.isWithinBlock();
    const bool excludesWriter = writer.isAtomic() && (!isNarrow || order.isOfThisBlock(writer));
    if (!excludesWriter && order.isConcurrent(writer, floor)) {
        Finding& finding = reportRace(buffer, access, writer, true);
        if (writer.isAtomic()) finding.explain(Reason::narrowScope);
    } else if (order.isConcurrent(reader, floor)) {
        if (kind == Atomic::accumulate || reader.touch() == Touch::special) {
            reportRace(buffer, access, reader, false);
        } else {
            reportReadBesideAtomic(buffer, access, reader, own.touch());
        }
    }

    for (std::size_t cell = first; cell < end; ++cell) {
        // A plain write that this atomic follows in good order may still race with another's.
        if (Visit plain = writes[cell]; plain.touch() == Touch::plain && plain.tick >= floor) {
            plain.how = static_cast<std::uint32_t>(Touch::special);
            keepOldest(buffer.history.reads(buffer.bytes)[cell], plain, floor);
        }
        keepOldest(writes[cell], own, floor);
    }
    buffer.history.newestWrite = order.now();
}

// Each side leaves its visit before it looks for the other's, so at least one of them sees a race.
void RaceDetector::accessAmongCores(Buffer& buffer, const Access& access) {
    const Tick floor = order.floorFor(buffer);
    const auto [first, end] = Cells(buffer, access);
    for (std::size_t cell = first; cell < end; ++cell) {
        const std::atomic_ref reader(buffer.history.reads(buffer.bytes)[cell]);
        const std::atomic_ref writer(buffer.history.writes(buffer.bytes)[cell]);
        if (access.isWrite) {
            const Visit earlier = writer.exchange(visit(access.site));
            if (earlier.tick < order.workStart()) noteProgress();
            if (order.isConcurrent(earlier, floor) || order.isConcurrent(reader, floor))
                requireOrder();
            continue;
        }
        Visit kept = reader;
        Visit latest{};
        do {
            // Once two blocks have read the cell, its reader is of no block, and a rival to all.
            latest = order.isConcurrent(kept, floor) ? kept : visit(access.site);
            if (!order.isOfThisBlock(latest)) latest.tick = order.workStart();
        } while (std::memcmp(&kept, &latest, sizeof kept) != 0 &&
                 !reader.compare_exchange_weak(kept, latest));
        if (order.isConcurrent(writer, floor)) requireOrder();
    }
}

// ---- Findings

void RaceDetector::judgeOverwrite() {
    const SimulatorScope scope;
    const auto [buffer, access, rival, before] = std::exchange(overwrite_, {});
    const bool unchanged =
        std::equal(access.address, access.address + access.bytes, before.begin());
    const bool isUpdate = racyRead_.address == access.address;
    const auto blameTheUpdate = [&](Finding& finding) {
        if (isUpdate && isPlainRace(finding)) finding.explain(Reason::sharedUpdate);
    };
    if (isUpdate) blameTheUpdate(*racyRead_.finding);
    if (isUpdate && racyRead_.finding->where == lineOf(access.site)) return;  // one `+=`, one race

    const bool harmless = unchanged && !isUpdate && !rival.isAtomic();
    blameTheUpdate(
        reportRace(*buffer, access, rival, true, harmless ? Severity::warning : Severity::error));
}

// The finding is at the read, whichever came first. atomicCAS tests the value that a plain read
// gave, so that pair is no fault at all.
void RaceDetector::reportReadBesideAtomic(Buffer& buffer, const Access& access, Visit rival,
                                          Touch atomic) {
    if (atomic == Touch::compare) return;
    const SimulatorScope scope;
    const bool rivalReads = access.isWrite && rival.tick >= order.workStart();
    const void* site = rivalReads ? siteOf(rival, access.site) : access.site;
    reportAt(site, Kind::race, Severity::warning, [&](Finding& finding) {
        describeRace(finding, buffer, access, rival, rival.isAtomic());
        finding.reason = Reason::readBesideAtomic;
        finding.message = fmt::format("one thread reads {} while another changes it with an atomic",
                                      elementOf(finding, buffer));
        if (!rivalReads) return;
        finding.access = Action::read;
        finding.place = finding.other->place;
        finding.other = {lineOf(access.site), ThreadPlace{blockIdx, threadIdx}, Action::write};
    });
}

Finding& RaceDetector::reportRace(Buffer& buffer, const Access& access, Visit rival,
                                  bool rivalWrote, Severity severity) {
    const SimulatorScope scope;
    Finding& found = reportAt(access.site, Kind::race, severity, [&](Finding& finding) {
        describeRace(finding, buffer, access, rival, rivalWrote);
    });
    if (!order.isOfThisBlock(rival) || rival.thread / kWarpSize != order.thread() / kWarpSize)
        racesSpanWarps_ = true;
    if (std::ranges::count(findings_, &found) == 0) findings_.push_back(&found);
    return found;
}

void RaceDetector::describeRace(Finding& finding, Buffer& buffer, const Access& access, Visit rival,
                                bool rivalWrote) const {
    const Action action =
        rivalWrote || rival.touch() == Touch::special ? Action::write : Action::read;
    if (rival.tick < order.workStart()) {
        const Timeline& timeline = the<Timeline>();
        const Work& work = *timeline.rivalWith(rival.tick, timeline.startOfLatest());
        return describeStreamRace(finding, buffer, access, "this kernel", {work, rival, action});
    }
    setAccess(finding, buffer, access);
    const ThreadPlace place{coordinates(order.blockOf(rival), gridDim),
                            coordinates(rival.thread, blockDim)};
    finding.other = {lineOf(siteOf(rival, access.site)), place, action};
    const bool bothWrite = access.isWrite && action == Action::write;
    const std::string cell = elementOf(finding, buffer);
    finding.message = bothWrite ? fmt::format("two threads write {}", cell)
                                : fmt::format("one thread {}s {} while another {}s it",
                                              access.verb(), cell, idOf(action));
    if (finding.severity == Severity::warning) {
        finding.reason = Reason::sameValue;
    } else if (order.usesLocks()) {
        finding.reason = Reason::missingFence;
    } else if (bothWrite && rival.touch() == Touch::plain &&
               finding.other->where == finding.where) {
        finding.reason = Reason::sameCell;
    } else {
        finding.reason = order.isOfThisBlock(rival) ? Reason::missingBarrier : Reason::acrossBlocks;
    }
}

}  // namespace sim
