// Runs the threads of one block, warp after warp.
//
// A thread runs until it ends or has to wait. Only one that waits keeps its fiber, so a kernel
// without barriers runs a whole warp on the same one.
#pragma once

#include <array>
#include <bit>
#include <deque>
#include <sim/threads.hpp>
#include <vector>

#include "runtime/fiber.hpp"
#include "runtime/launch.hpp"
#include "runtime/observer.hpp"

namespace sim {

constexpr unsigned kWarpSize = 32;
constexpr unsigned kMaxThreads = 1024;

// Calls `action` with the number of each lane in a mask, lowest first.
template <typename Action>
void forEachLane(unsigned lanes, Action action) {
    for (; lanes != 0; lanes &= lanes - 1) action(static_cast<unsigned>(std::countr_zero(lanes)));
}

// From a number within the grid or the block, x first, to its coordinates.
uint3 coordinates(std::uint64_t number, dim3 sizes);

class Block {
    struct Lane {
        Fiber* fiber;
        const void* site;  // where it waits for its warp
        unsigned mask;     // for which lanes; afterwards, which ones came
    };

    // The masks say which lanes are in each state. A living lane in none of them is at the barrier.
    struct Warp {
        unsigned alive;
        unsigned ready;
        unsigned meeting;
        unsigned ordering;  // those that came to the meeting by __syncwarp
        std::array<Lane, kWarpSize> lanes;
        std::array<unsigned long long, kWarpSize> offered;
        std::array<unsigned long long, kWarpSize> delivered;
    };

    struct Threads {
        std::vector<Warp> warps;
        std::vector<const void*> barrierSites;
        unsigned unfinished = 0;
        cuda_sim::Votes votes{};
        cuda_sim::Votes lastVotes{};
    };

public:
    enum class State { finished, atGridBarrier, spinning };

    // A block that is set aside, so that another can use its fibers.
    struct Image {
        Threads threads;
        std::vector<std::vector<std::byte>> stacks;
    };

    // ---- On the host's stack

    void prepare(const Launch& launch, Observer* observer);
    State start();
    State goOn();
    Image setAside();
    void restore(Image image);
    const void* gridBarrierSite() const { return gridBarrierSite_; }

    // ---- For the running thread

    cuda_sim::Votes waitForBlock(bool vote, const void* site);
    void waitForGrid(const void* site);
    cuda_sim::WarpMeeting waitForWarp(unsigned mask, unsigned long long value, bool ordersMemory,
                                      const void* site);
    // Lets the other threads run, since this one may be spinning until one of them acts.
    void yield();
    // Lets only the other lanes of its warp run, and the observer see what they did.
    void letWarpCatchUp();
    void noteAtomic(bool changed);
    // Ends the thread where it stands. A signal handler may call this.
    [[noreturn]] void abandonThread();

private:
    void startWarp(Warp& warp);
    void advanceWarp(Warp& warp);
    Context& nextToRun();
    static unsigned company(const Warp& warp, unsigned lane);
    bool closeMeeting(Warp& warp);
    void openBarrier();
    void freeAllFibers();

    [[noreturn]] void work();
    [[noreturn]] void leaveFiber();
    void finishThread();
    void park();
    void enter(unsigned thread);

    Warp& currentWarp() { return threads_.warps[thread_ / kWarpSize]; }
    unsigned currentLaneBit() const { return 1U << (thread_ % kWarpSize); }

    const Launch* launch_ = nullptr;
    Observer* observer_ = nullptr;
    Threads threads_;
    std::vector<uint3> coordinates_;
    unsigned thread_ = 0;
    unsigned nextThread_ = 0;
    unsigned endOfWarp_ = 0;
    unsigned idleAtomics_ = 0;
    unsigned idleRounds_ = 0;
    const void* gridBarrierSite_ = nullptr;
    Warp* warp_ = nullptr;
    unsigned lanesToResume_ = 0;
    bool warpGoesOn_ = false;
    Context scheduler_;
    Fiber* fiber_ = nullptr;
    std::deque<Fiber> fibers_;
    std::vector<Fiber*> freeFibers_;
};

}  // namespace sim
