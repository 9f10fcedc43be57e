// Says whether a GPU promises that an earlier access comes before what the running thread does now.
//
// It does across the end of earlier work, a barrier, a __syncwarp, or a fence and then an atomic
// that this thread has seen. Each of those advances a clock, and an access is known by its tick.
#pragma once

#include <array>
#include <map>
#include <sim/atomics.hpp>
#include <unordered_map>
#include <vector>

#include "runtime/block.hpp"
#include "runtime/buffer.hpp"

namespace sim {

using cuda_sim::Scope;

// Earlier than every launch.
constexpr Tick kLongAgo = 1;

class Order {
public:
    // ---- The course of time

    // For the latest work of the timeline.
    void startWork();
    void finishWork();
    void startBlock(std::uint64_t number);
    void setBlockAside();
    void resumeBlock(std::uint64_t number);
    void enterThread(unsigned thread) { thread_ = thread; }

    void passBarrier();
    void passGridBarrier();
    void passSyncWarp(unsigned warp, unsigned lanes);
    void fence(Scope scope);
    // The running thread's atomic has changed `cell` from `before` to `after`.
    void passAtomic(const void* cell, cuda_sim::Atomic kind, Scope scope, std::uint64_t before,
                    std::uint64_t after);

    // A copy of the order for each core counts ticks that no other core has.
    void moveToCore(unsigned number);
    void catchUpWith(const Order& other) { now_ = std::max(now_, other.now_); }

    // ---- Questions

    Tick now() const { return now_; }
    unsigned thread() const { return thread_; }
    Tick workStart() const { return workStart_; }
    bool usesLocks() const { return usesLocks_; }

    // Visits before this tick cannot race with the running thread.
    Tick floorFor(const Buffer& buffer) const {
        return buffer.space == Space::shared ? turnStart_ : floor_;
    }

    [[gnu::always_inline]] bool isConcurrent(Visit earlier, Tick floor) const {
        if (earlier.tick < floor) return false;
        if (isIntricate_) return isConcurrentInFull(earlier);
        return !isOfThisTurn(earlier) || isConcurrentInBlock(earlier);
    }

    bool isOfThisBlock(Visit visit) const {
        return isOfThisTurn(visit) || (block_.hasPast && blockOf(visit) == block_.number);
    }
    // For a visit of this launch. Any other gets a number that no block has.
    std::uint64_t blockOf(Visit visit) const;

private:
    // A tick for each scope.
    using Ticks = std::array<Tick, 2>;

    // What a thread has learnt through fences and atomics. A barrier shares it among its threads.
    struct Knowledge {
        Ticks acquired{};  // it comes after what others did and fenced before this
        Ticks unfenced{};  // the same, by taking a lock: it counts from the thread's next fence
        Ticks fenced{};    // its last fence, which its next atomic passes on

        void add(const Knowledge& other);
    };

    struct Lock {
        const void* cell = nullptr;
        std::uint64_t openValue = 0;
        unsigned fences = 0;
        Scope firstFence = Scope::block;
    };

    struct BlockState {
        std::uint64_t number = 0;
        bool hasPast = false;  // an earlier turn, with no barrier of the grid since
        Tick lastBarrier = 0;
        std::vector<Tick> lastSyncWarp;
        // These two stay empty until a thread of the block needs them.
        std::vector<Knowledge> knowledge;
        std::vector<Lock> locks;
    };

    // The ticks before which the accesses of a block have had a fence.
    struct Fenced {
        std::vector<Ticks> threads;
        std::array<Ticks, kWarpSize> warps{};  // as a __syncwarp came before the fence
        Ticks block{};                         // as a barrier came before it
        Tick passedOn = 0;  // fences of the block that one for the device has followed
    };

    // From `tick` on, `count` blocks took one tick each, and the last of them the rest.
    struct Turns {
        Tick tick;
        std::uint64_t firstBlock;
        std::uint64_t count;
    };

    // A turn lasts from a block's start, or its return, until it ends or is set aside.
    void startTurn(std::uint64_t number);
    Tick advance();
    Knowledge& ownKnowledge();

    bool isOfThisTurn(Visit visit) const {
        return visit.tick >= turnStart_ && ((visit.tick ^ turnStart_) & (step_ - 1)) == 0;
    }
    [[gnu::always_inline]] bool isConcurrentInBlock(Visit earlier) const {
        if (earlier.tick < block_.lastBarrier || earlier.thread == thread_) return false;
        return earlier.thread / kWarpSize != thread_ / kWarpSize ||
               std::min(block_.lastSyncWarp[earlier.thread], block_.lastSyncWarp[thread_]) <=
                   earlier.tick;
    }
    bool isConcurrentInFull(Visit earlier) const;
    bool isAcquired(Visit earlier, Scope scope) const;

    Tick now_ = kLongAgo;
    Tick step_ = 1;
    Tick workStart_ = 0;
    Tick lastGridBarrier_ = 0;
    Tick turnStart_ = 0;
    Tick floor_ = 0;
    unsigned thread_ = 0;
    bool hasRivals_ = false;    // work in another stream may be running
    bool isIntricate_ = false;  // that, or the block has a past or knowledge
    bool usesLocks_ = false;
    BlockState block_;
    std::vector<Turns> turns_;
    std::map<std::uint64_t, BlockState> aside_;
    std::unordered_map<std::uint64_t, Fenced> fenced_;
    std::unordered_map<const void*, Ticks>
        released_;  // the fences that each atomic's cell passes on
};

}  // namespace sim
