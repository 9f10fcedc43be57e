#include "checks/races.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "checks/limits.hpp"
#include "checks/memory_faults.hpp"
#include "runtime/arena.hpp"

namespace sim {
namespace {

using cuda_sim::Atomic;

// Both sides of a race are in one kernel, so the rival's address is the nearest with its low bits.
const void* siteOf(Visit visit, const void* nearby) {
    constexpr std::uintptr_t kSpan = std::uintptr_t{1} << Visit::kCodeBits;
    const std::uintptr_t lowest = reinterpret_cast<std::uintptr_t>(nearby) - kSpan / 2;
    return reinterpret_cast<const void*>(lowest + (visit.code - lowest) % kSpan);
}

}  // namespace

void RaceDetector::startLaunch() {
    if (now_ > std::numeric_limits<Tick>::max() / 2) {
        for (Buffer* buffer : arena.liveBuffers()) {
            buffer->history = History();
            buffer->lastBlock = 0;
        }
        lastMeeting_ = {};
        now_ = kLongAgo;
    }
    launchStart_ = released_ = ++now_;
    blocksStarted_ = 0;
    blockRuns_.clear();
}

void RaceDetector::startBlock() {
    const bool lastTookOneTick = now_ == blockStart_;
    blockStart_ = phaseStart_ = ++now_;
    acquired_ = launchStart_;
    if (!lastTookOneTick) blockRuns_.push_back({now_, blocksStarted_});
    ++blocksStarted_;
}

void RaceDetector::passWarpMeeting(unsigned warp, unsigned lanes) {
    ++now_;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        if ((lanes >> lane & 1U) != 0) lastMeeting_[warp * kWarpSize + lane] = now_;
    }
}

RaceDetector::Cells RaceDetector::cellsOf(Buffer& buffer, const Access& access) {
    const auto offset = static_cast<std::size_t>(access.address - buffer.data);
    if ((offset | access.bytes) % 4 != 0 && buffer.history.cellShift() != 0) {
        buffer.history.useByteCells(buffer.bytes);
    }
    const unsigned shift = buffer.history.cellShift();
    return {offset >> shift, (offset + access.bytes) >> shift};
}

void RaceDetector::read(Buffer& buffer, const Access& access) {
    const Tick floor = floorFor(buffer);
    const auto [first, end] = cellsOf(buffer, access);
    Visit* reads = buffer.history.reads(buffer.bytes);
    bool mayRace = buffer.history.newestWrite >= floor;
    for (std::size_t cell = first; cell < end; ++cell) {
        if (mayRace && isConcurrent(buffer.history.lastWrite(cell), floor)) {
            racyRead_ = {access.address,
                         &reportRace(buffer, access, buffer.history.lastWrite(cell), true)};
            mayRace = false;
        }
        keepOldest(reads[cell], visit(access.site, false), floor);
    }
}

void RaceDetector::write(Buffer& buffer, const Access& access) {
    const Tick floor = floorFor(buffer);
    const auto [first, end] = cellsOf(buffer, access);
    Visit* writes = buffer.history.writes(buffer.bytes);
    bool raced = false;
    for (std::size_t cell = first; cell < end; ++cell) {
        const Visit writer = std::exchange(writes[cell], visit(access.site, false));
        if (writer.tick < launchStart_) noteProgress();  // an endless loop runs out of new cells
        if (raced) continue;
        if (isConcurrent(writer, floor)) {
            overwrite_ = {&buffer, access, writer, {}};
            overwrite_.access.bytes = std::min(access.bytes, overwrite_.before.size());
            std::copy_n(access.address, overwrite_.access.bytes, overwrite_.before.begin());
            raced = true;
        } else if (const Visit reader = buffer.history.lastRead(cell);
                   isConcurrent(reader, floor)) {
            reportRace(buffer, access, reader, false);
            // The reader found nothing there only because it came too early.
            if (writer.tick < floor) withdrawUnwrittenRead(siteOf(reader, access.site));
            raced = true;
        }
    }
    buffer.history.newestWrite = now_;
}

void RaceDetector::atomic(Buffer& buffer, const Access& access, Atomic kind) {
    acquired_ = released_;
    const Tick floor = floorFor(buffer);
    const auto [first, end] = cellsOf(buffer, access);
    Visit* writes = buffer.history.writes(buffer.bytes);
    const auto isRival = [&](Visit visit) { return !visit.atomic && isConcurrent(visit, floor); };

    if (isRival(writes[first])) {
        reportRace(buffer, access, writes[first], true);
    } else if (kind == Atomic::accumulate && isRival(buffer.history.lastRead(first))) {
        reportRace(buffer, access, buffer.history.lastRead(first), false);
    }

    // The other kinds count as reads, which only a plain write disturbs.
    Visit* visits = kind == Atomic::accumulate ? writes : buffer.history.reads(buffer.bytes);
    for (std::size_t cell = first; cell < end; ++cell) {
        // A plain write that this atomic follows in good order may still race with another's.
        if (Visit plain = writes[cell]; visits == writes && !plain.atomic && plain.tick >= floor) {
            plain.displacedWrite = true;
            keepOldest(buffer.history.reads(buffer.bytes)[cell], plain, floor);
        }
        keepOldest(visits[cell], visit(access.site, true), floor);
        writes[cell].tick = std::max(writes[cell].tick, kLongAgo);
    }
    buffer.history.newestWrite = now_;
    if (kind == Atomic::compare || kind == Atomic::exchange) fence();
}

void RaceDetector::judgeOverwrite() {
    const SimulatorScope scope;
    const auto [buffer, access, rival, before] = std::exchange(overwrite_, {});
    const bool unchanged =
        std::equal(access.address, access.address + access.bytes, before.begin());
    const bool isUpdate = racyRead_.address == access.address;
    if (isUpdate) racyRead_.finding->explain(Reason::sharedUpdate);
    if (isUpdate && racyRead_.finding->where == lineOf(access.site)) return;  // one `+=`, one race

    const bool harmless = unchanged && !isUpdate && !rival.atomic;
    Finding& finding =
        reportRace(*buffer, access, rival, true, harmless ? Severity::warning : Severity::error);
    if (isUpdate) finding.explain(Reason::sharedUpdate);
}

Finding& RaceDetector::reportRace(Buffer& buffer, const Access& access, Visit rival,
                                  bool rivalWrote, Severity severity) {
    const SimulatorScope scope;
    return reportAt(access.site, Kind::race, severity, [&](Finding& finding) {
        setAccess(finding, buffer, access);
        finding.other = {lineOf(siteOf(rival, access.site)), placeOf(rival),
                         rivalWrote || rival.displacedWrite ? Action::write : Action::read};
        const bool bothWrite = access.isWrite && finding.other->access == Action::write;
        const std::string cell = elementOf(finding, buffer);
        finding.message = bothWrite ? fmt::format("two threads write {}", cell)
                                    : fmt::format("one thread {}s {} while another {}s it",
                                                  access.verb(), cell, idOf(finding.other->access));
        if (severity == Severity::warning) {
            finding.reason = Reason::sameValue;
        } else if (bothWrite && !rival.atomic && !rival.displacedWrite &&
                   finding.other->where == finding.where) {
            finding.reason = Reason::sameCell;
        } else {
            finding.reason =
                rival.tick < blockStart_ ? Reason::acrossBlocks : Reason::missingBarrier;
        }
    });
}

ThreadPlace RaceDetector::placeOf(Visit visit) const {
    const auto next = std::ranges::upper_bound(blockRuns_, Tick{visit.tick}, {}, &BlockRun::tick);
    const BlockRun& run = *std::prev(next);
    const std::uint64_t lastOfRun = (next != blockRuns_.end() ? next->block : blocksStarted_) - 1;
    return {coordinates(std::min(run.block + (visit.tick - run.tick), lastOfRun), gridDim),
            coordinates(visit.thread, blockDim)};
}

}  // namespace sim
