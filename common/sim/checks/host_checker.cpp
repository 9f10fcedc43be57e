#include "checks/host_checker.hpp"

#include <map>

#include "checks/stream_races.hpp"

namespace sim {
namespace {

thread_local int outputStatements = 0;

// A loop that prints a matrix may first copy each cell, or look at its sign. So a line's reads also
// count as printing when there are several, and an output statement follows each.
class PrintingLoops {
public:
    void noteRead(Finding& finding) {
        finding.severity = Severity::error;
        latest_ = &finding;
    }

    void noteOutput() {
        Finding* finding = std::exchange(latest_, nullptr);
        if (finding == nullptr) return;
        const std::uint64_t printed = ++printedReads_[finding];
        if (printed > 1 && printed == finding->count) finding->severity = Severity::warning;
    }

private:
    Finding* latest_ = nullptr;
    std::map<const Finding*, std::uint64_t> printedReads_;
};

// Returns whether the access is within memory that the host may use.
bool checkHostBuffer(Buffer& buffer, const Access& access) {
    const ApiCall call;
    if (!buffer.hostCanUse()) {
        reportDevicePointer(buffer, access);
    } else if (buffer.freed) {
        reportFreed(buffer, access);
    } else if (!buffer.holds(access.address, access.bytes)) {
        reportOutOfBounds(buffer, access);
    } else {
        if (buffer.deviceCanUse()) checkHostAgainstDevice(buffer, access);
        if (buffer.deviceCanUse() && !access.isWrite) hostSight.look(access.address, access.bytes);
        return true;
    }
    return false;
}

void checkHostValue(Buffer* buffer, const Access& read) {
    const std::uint32_t word = wordAt(read.address);
    if (read.bytes > 8 || wordAt(read.address + read.bytes - 4) != word) return;

    // Computing with what no kernel wrote is a CUDA fault. The host's own memory is only a concern
    // of ours when a harness has handed it out.
    const bool concernsUs =
        word == kUnwrittenOnDevice ||
        (buffer != nullptr && (buffer->fromHarness || !buffer->shortCopies.empty()));
    const Severity severity =
        concernsUs && outputStatements == 0 ? Severity::error : Severity::warning;
    const ApiCall call;
    Finding& finding = reportUnwritten(buffer, read, severity);
    hostAccumulation.noteUnwrittenRead(read, finding);
    if (severity == Severity::error) the<PrintingLoops>().noteRead(finding);
}

}  // namespace

void checkHostAccess(const Access& access) {
    Buffer* buffer = arena.find(access.address);
    if (buffer != nullptr && isTraced(*buffer)) tracer->hostAccess(*buffer, access);
    if (buffer != nullptr && !checkHostBuffer(*buffer, access)) return;
    if (access.isWrite) {
        if (debugger != nullptr && buffer != nullptr && buffer->fromHarness)
            debugger->write(*buffer, access.address);
        hostAccumulation.noteWrite(access);
    } else if (access.isScalar && access.bytes >= 4 && isUnwritten(wordAt(access.address))) {
        checkHostValue(buffer, access);
    }
}

}  // namespace sim

cuda_sim::Printing::Printing() {
    ++sim::outputStatements;
    if (sim::running != sim::Running::host) return;
    const sim::ApiCall call;
    sim::the<sim::PrintingLoops>().noteOutput();
}
cuda_sim::Printing::~Printing() { --sim::outputStatements; }
