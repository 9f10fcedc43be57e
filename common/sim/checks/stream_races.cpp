#include "checks/stream_races.hpp"

#include <fmt/format.h>

#include "checks/memory_faults.hpp"
#include "checks/races.hpp"

namespace sim {
namespace {

// Reports the first cell that a rival has used, if either of the two writes it.
void checkAgainstRivals(Buffer& buffer, Access access, const char* who, const Moment& moment,
                        Reason reason) {
    const Timeline& timeline = the<Timeline>();
    const std::optional<Tick> floor = timeline.firstTickOfRivals(moment);
    if (!floor) return;
    const auto [first, end] = Cells(buffer, access);
    for (std::size_t cell = first; cell < end; ++cell) {
        for (const Action action : {Action::write, Action::read}) {
            if (action == Action::read && !access.isWrite) continue;
            const History& history = buffer.history;
            const Visit visit =
                action == Action::write ? history.lastWrite(cell) : history.lastRead(cell);
            const Work* work =
                visit.tick >= *floor ? timeline.rivalWith(visit.tick, moment) : nullptr;
            if (work == nullptr) continue;

            access.address = buffer.data + (cell << history.cellShift());
            if (access.site == nullptr) access.site = callingSite();
            reportAt(access.site, Kind::race, Severity::error, [&](Finding& finding) {
                describeStreamRace(finding, buffer, access, who, {*work, visit, action});
                finding.reason = reason;
            });
            return;
        }
    }
}

}  // namespace

void describeStreamRace(Finding& finding, Buffer& buffer, const Access& access, const char* who,
                        const Rival& rival) {
    const Work& work = rival.work;
    setAccess(finding, buffer, access);
    finding.reason = Reason::acrossStreams;
    finding.message = fmt::format(
        "{} {}s {} while {} may still be {} it", who, access.verb(), elementOf(finding, buffer),
        work.code != nullptr ? "kernel " + std::string(work.name) : work.name,
        rival.action == Action::write ? "writing" : "reading");
    finding.other = {work.where, std::nullopt, rival.action, work.name};
    if (work.code == nullptr) return;
    finding.other->where = lineOf(siteOf(rival.visit, work.code));
    finding.other->work = fmt::format("the launch on line {}", work.where.line);
}

void checkHostAgainstDevice(Buffer& buffer, const Access& access) {
    checkAgainstRivals(buffer, access, "the host", the<Timeline>().host(),
                       Reason::missingSynchronize);
}

void checkTransfer(Buffer& buffer, const Access& access) {
    Timeline& timeline = the<Timeline>();
    Work& work = timeline.latest();
    checkAgainstRivals(buffer, access, work.name, timeline.startOfLatest(), Reason::acrossStreams);

    History& history = buffer.history;
    if (timeline.hasOneStream() && !buffer.hostCanUse()) {  // nothing can come to race with it
        if (access.isWrite) history.forgetWrites(buffer.offsetOf(access.address), access.bytes);
        return;
    }
    if (work.where.line == 0) work.where = lineOf(callingSite());
    const auto [first, end] = Cells(buffer, access);
    const Touch touch = access.isWrite ? Touch::special : Touch::plain;
    Visit* visits = access.isWrite ? history.writes(buffer.bytes) : history.reads(buffer.bytes);
    std::fill(visits + first, visits + end,
              Visit{.tick = work.firstTick, .how = static_cast<std::uint32_t>(touch)});
    if (access.isWrite) history.newestWrite = work.firstTick;
}

}  // namespace sim
