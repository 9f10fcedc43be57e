// Hands the blocks of a launch to the cores.
//
// The result is always that of running the blocks in the order of their numbers. So a block that
// runs ahead of earlier ones must call requireOrder() before it does what they could notice.
#pragma once

#include <chrono>
#include <deque>

#include "runtime/core.hpp"

namespace sim {

class Grid {
public:
    explicit Grid(Launch& launch);
    ~Grid();
    Grid(const Grid&) = delete;
    Grid& operator=(const Grid&) = delete;

    // Runs the whole of a kernel that is not checked.
    void runUnchecked();

    // Runs blocks on one core, until `isEnough` says so between two of them. These two return
    // false if the run was abandoned.
    bool runInOrder(Observer* observer, const std::function<bool()>& isEnough = {});
    // Runs the rest on all cores, with an observer for each, or none.
    bool runTogether(std::span<Observer* const> observers);
    bool canRunTogether() const;
    void stayInOrder() { needsOrder_ = true; }
    // Numbers the blocks anew, so that those that start first lie all over the grid.
    void scatter();

    std::uint64_t size() const { return size_; }
    std::uint64_t started() const { return std::min(next_.load(), size_); }
    // After an abandoned run, to go on from this block.
    void rewind(std::uint64_t block);

    // ---- For the running block

    // Stops all blocks where they stand: the others at their next stopIfAbandoned().
    [[noreturn]] void abandon();
    void stopIfAbandoned();
    void requireOrder();

    Launch& launch;
    bool isTentative = false;  // the checks may still undo the blocks that run now

private:
    using Clock = std::chrono::steady_clock;

    // A block that waits for others.
    struct Aside {
        std::uint64_t number;
        const void* gridBarrier;  // where it waits, or null if it only spins
        Block::Image threads;
        SharedMemory::Image shared;
    };

    bool runOn(Core& chosen, Observer* observer, const std::function<void()>& blocks);
    uint3 placeOf(std::uint64_t number) const;
    Block::State startBlock(std::uint64_t number);
    Block::State resumeNextBlock();
    void setAside(Block::State state);
    void openGridBarrier();
    void takeBlocks();
    void showProgress();

    const std::uint64_t size_;
    std::uint64_t stride_ = 1;
    const Clock::time_point start_ = Clock::now();
    Clock::time_point nextProgress_;
    bool progressIsShown_ = false;
    std::deque<Aside> aside_;
    std::atomic<bool> isAbandoned_ = false;
    std::atomic<bool> needsOrder_ = false;
    alignas(128) std::atomic<std::uint64_t> next_ = 0;
};

// These do nothing, or give null, outside a kernel.

inline void requireOrder() {
    if (core != nullptr) core->grid->requireOrder();
}

// Before what cannot be undone, such as printing.
inline void requireCertainty() {
    requireOrder();
    if (core != nullptr && core->grid->isTentative) core->grid->abandon();
}

inline const Launch* runningLaunch() { return core != nullptr ? &core->grid->launch : nullptr; }

}  // namespace sim
