// Checks each access of a running kernel, and passes it on to the race detector and the profiler.
#pragma once

#include <array>

#include "checks/barriers.hpp"
#include "checks/index_use.hpp"
#include "checks/inputs.hpp"
#include "checks/limits.hpp"
#include "checks/memory_faults.hpp"
#include "checks/overruns.hpp"
#include "checks/profiler.hpp"
#include "checks/races.hpp"
#include "checks/tracer.hpp"
#include "runtime/arena.hpp"
#include "runtime/grid.hpp"

namespace sim {

class alignas(128) KernelChecker final : public Observer {
public:
    // Nearly all accesses are sound reads of a word, or go to the thread's own variables. This
    // deals with those without a call. If it returns false it has done nothing, and check() must
    // follow.
    [[gnu::always_inline]] bool checkQuickly(const Access& access) {
        const Buffer* buffer = arena.find(access.address);
        if (buffer == nullptr)
            return access.bytes <= 4 ? isThreadsOwn(access.address)
                                     : within(stack_, access.address);
        if (access.isWrite || access.bytes != 4 || isWatched_) return false;
        if (!isPlainlyValid(*buffer, access) || looksUnwritten(wordAt(access.address)))
            return false;
        if (isInput(*buffer)) return false;  // check() opens the shortcut for it
        const bool isSound =
            buffer->space == Space::constant ||
            races.readQuickly(*buffer, buffer->offsetOf(access.address) >> 2, access.site);
        if (isSound) countLoad(*buffer, access.bytes);
        return isSound;
    }
    void check(const Access& access);
    void endTimeSlice();

    // The running thread has reached a basic block, `frame` deep in its stack.
    void step(const void* site, const void* frame) {
        if (profiler_ != nullptr) profiler_->step(site, stack_.data() + stack_.size(), frame);
    }

    // It has already been reported for what may now make it crash.
    bool threadHasFault() const { return threadHasFault_; }
    void noteThreadFault() { threadHasFault_ = true; }
    bool isJustBelowStack(const void* address) const {
        return within({stack_.data() - stack_.size(), stack_.size()}, address);
    }
    [[noreturn]] void stopThread(cudaError_t error);

    // ---- For the launch's checker

    void startLaunch(Grid& grid);
    // Adds what a copy of this checker has learnt on another core.
    void absorb(const KernelChecker& copy);

    RaceDetector races;
    IndexUse indexUse;
    Overruns overruns;
    Traffic traffic;
    // In a tentative run, the buffer that was taken for an input until a thread came to write it.
    Buffer* lateOutput = nullptr;

    // ---- For the runtime

    void startBlock(std::uint64_t number) override;
    void setBlockAside() override { races.order.setBlockAside(); }
    void resumeBlock(std::uint64_t number) override;
    void leaveCore() override;
    void enterThread(unsigned thread, std::span<const std::byte> stack) override;
    void leaveThread(bool finished) override;
    void pauseWarp() override;
    void passBarrier(std::span<const void* const> sites) override;
    void passGridBarrier() override { races.order.passGridBarrier(); }
    void passWarpMeeting(const WarpCall& call) override;
    unsigned long long shuffleFromAbsentLane(unsigned lane, const void* site) override {
        return absentLanes_.shuffle(thread_, lane, site);
    }
    void beginAtomic(const void* address, std::size_t bytes, cuda_sim::Atomic kind, Scope scope,
                     const void* site) override;
    void endAtomic() override;
    void fence(Scope scope) override { races.order.fence(scope); }

private:
    struct Atomic {
        Access access;
        cuda_sim::Atomic kind;
        Scope scope;
        std::uint64_t before;
    };

    std::uint64_t loadsSoFar() const {
        return traffic.globalLoads + traffic.sharedLoads + traffic.constantLoads;
    }

    static bool within(std::span<const std::byte> range, const void* address) {
        return static_cast<std::size_t>(static_cast<const std::byte*>(address) - range.data()) <
               range.size();
    }

    [[gnu::always_inline]] bool isThreadsOwn(const void* address) {
        return within(stack_, address) || indexUse.noteRead(address) || within(arguments_, address);
    }

    // Reads of a buffer that the launch does not write cannot race. A tentative run bets on that.
    bool isInput(const Buffer& buffer) const {
        return grid_->isTentative && buffer.space != Space::shared &&
               buffer.history.newestWrite < races.order.workStart();
    }

    [[gnu::always_inline]] static bool isPlainlyValid(const Buffer& buffer, const Access& access) {
        return buffer.deviceCanUse() && !buffer.freed &&
               buffer.holds(access.address, access.bytes) &&
               (reinterpret_cast<std::uintptr_t>(access.address) & (access.bytes - 1)) == 0;
    }

    [[gnu::always_inline]] void countLoad(const Buffer& buffer, std::size_t bytes) {
        if (buffer.space == Space::constant) {
            ++traffic.constantLoads;
        } else if (buffer.space == Space::shared) {
            ++traffic.sharedLoads;
        } else {
            ++traffic.globalLoads;
            if (bytes > traffic.widestLoad) traffic.widestLoad = bytes;
        }
    }

    void enterBlock(std::uint64_t number);
    void read(Buffer& buffer, const Access& access);
    void write(Buffer& buffer, const Access& access);
    void countFault();
    void countStore(Buffer& buffer, const Access& access);
    void judgeLastStore();
    bool checkValid(Buffer& buffer, const Access& access);
    void checkWritten(Buffer& buffer, const Access& access, std::uint32_t word);
    void checkStray(const Access& access);
    void admitWrite(Buffer& buffer, const Access& access);
    bool isPassedFromHost(const void* address) const;
    const PointerArgument* nearestHostArgument(const void* address) const;

    Grid* grid_ = nullptr;
    Profiler* profiler_ = nullptr;
    bool isWatched_ = false;  // the profiler or the tracer must see each access of this block
    std::span<const std::byte> stack_;
    std::span<const std::byte> arguments_;
    unsigned thread_ = 0;
    bool threadHasFault_ = false;
    bool threadHadTimeSlice_ = false;
    bool blockLostThreads_ = false;
    std::uint64_t faults_ = 0;
    Buffer* lastStoreBuffer_ = nullptr;
    Access lastStore_{};
    AccumulationWatch accumulation_;
    AbsentLanes absentLanes_;
    std::optional<Atomic> atomic_;  // the one that is under way, if its address is valid
    std::array<const void*, kMaxThreads> lastStores_{};
    std::array<std::uint64_t, kMaxThreads> loadsOfThreads_{};
    std::uint64_t loadsAtEntry_ = 0;
};

// That of the calling core, while it runs a checked kernel.
inline KernelChecker& kernelChecker() { return *static_cast<KernelChecker*>(core->observer); }

}  // namespace sim
