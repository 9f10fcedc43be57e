// Finds two accesses to one cell, one of them a write, that nothing puts in order. Each cell
// remembers one write and one read, and order.hpp says whether they come before the running thread.
#pragma once

#include <array>
#include <vector>

#include "checks/access.hpp"
#include "checks/order.hpp"
#include "runtime/findings.hpp"

namespace sim {

// The cells of its buffer's history that an access covers.
struct Cells {
    Cells(Buffer& buffer, const Access& access);

    std::size_t first;
    std::size_t end;
};

// The instruction of a visit, given the address of another in the same kernel.
const void* siteOf(Visit visit, const void* nearby);

class RaceDetector {
public:
    void startLaunch();
    // Refines the advice of the launch's races, now that all of them are known.
    void finishLaunch(const std::string& indexRemark);
    void enterThread(unsigned thread) {
        order.enterThread(thread);
        racyRead_ = {};
    }

    // From now on other cores use the same histories, and a race only abandons the run.
    void moveToCore(unsigned number) {
        order.moveToCore(number);
        sharesHistories_ = true;
    }

    // The usual read of an aligned word, without a call. If it returns false it has done nothing.
    [[gnu::always_inline]] bool readQuickly(const Buffer& buffer, std::size_t cell,
                                            const void* site) {
        Visit* reads = buffer.history.wordReads();
        if (reads == nullptr || isContended(buffer)) return false;
        const Tick floor = order.floorFor(buffer);
        const bool wasWritten = buffer.history.newestWrite >= floor;
        if (wasWritten && order.isConcurrent(buffer.history.lastWrite(cell), floor)) return false;
        keepOldest(reads[cell], visit(site), floor);
        return true;
    }

    // The access must lie within the buffer.
    void read(Buffer& buffer, const Access& access);
    void write(Buffer& buffer, const Access& access);
    void atomic(Buffer& buffer, const Access& access, cuda_sim::Atomic kind, Scope scope);

    // Call it once the last write has happened: only its value tells whether it did harm.
    void judgeLastWrite() {
        if (overwrite_.buffer != nullptr) judgeOverwrite();
    }
    void forgetLastWrite() { overwrite_ = {}; }

    Order order;

private:
    // A write over another thread's.
    struct Overwrite {
        Buffer* buffer;
        Access access;
        Visit rival;
        std::array<std::byte, 16> before;
    };

    struct RacyRead {
        const std::byte* address;
        Finding* finding;
    };

    // Whether other cores are using its history. Each has a shared memory of its own.
    bool isContended(const Buffer& buffer) const {
        return sharesHistories_ && buffer.space != Space::shared;
    }

    // Of the visits that a later one could race with, the oldest is enough to keep.
    [[gnu::always_inline]] void keepOldest(Visit& kept, Visit latest, Tick floor) const {
        if (!order.isConcurrent(kept, floor)) kept = latest;
    }

    Visit visit(const void* site, Touch touch = Touch::plain) const {
        return {order.now(), order.thread(), static_cast<std::uint32_t>(touch),
                static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(site))};
    }

    void accessAmongCores(Buffer& buffer, const Access& access);
    void judgeOverwrite();
    void reportReadBesideAtomic(Buffer& buffer, const Access& access, Visit rival, Touch atomic);
    Finding& reportRace(Buffer& buffer, const Access& access, Visit rival, bool rivalWrote,
                        Severity severity = Severity::error);
    void describeRace(Finding& finding, Buffer& buffer, const Access& access, Visit rival,
                      bool rivalWrote) const;

    bool sharesHistories_ = false;
    bool racesSpanWarps_ = false;
    Overwrite overwrite_{};
    RacyRead racyRead_{};
    std::vector<Finding*> findings_;  // of this launch
};

}  // namespace sim
