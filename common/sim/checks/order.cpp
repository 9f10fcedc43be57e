#include "checks/order.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "runtime/arena.hpp"
#include "runtime/context.hpp"
#include "runtime/grid.hpp"
#include "runtime/timeline.hpp"

namespace sim {
namespace {

constexpr Tick kLastTick = std::numeric_limits<Tick>::max();
constexpr std::size_t kInBlock = 0;
constexpr std::size_t kOnDevice = 1;

// What holds for the device holds within a block too.
std::size_t widest(Scope scope) { return scope == Scope::block ? kInBlock : kOnDevice; }

void raiseTo(std::array<Tick, 2>& ticks, std::array<Tick, 2> others, Scope scope = Scope::device) {
    for (std::size_t i = 0; i <= widest(scope); ++i) ticks[i] = std::max(ticks[i], others[i]);
}

unsigned threadsOfBlock() { return blockDim.x * blockDim.y * blockDim.z; }

}  // namespace

void Order::Knowledge::add(const Knowledge& other) {
    raiseTo(acquired, other.acquired);
    raiseTo(unfenced, other.unfenced);
    raiseTo(fenced, other.fenced);
}

// ---- Work and blocks

void Order::startWork() {
    Timeline& timeline = the<Timeline>();
    if (now_ > kLastTick / 2) {
        for (Buffer* buffer : arena.liveBuffers()) buffer->history = History();
        timeline.forgetTicks();
        *this = Order();
    }
    workStart_ = lastGridBarrier_ = turnStart_ = advance();
    timeline.latest().firstTick = timeline.latest().lastTick = workStart_;
    const std::optional<Tick> rivals = timeline.firstTickOfRivals(timeline.startOfLatest());
    hasRivals_ = rivals.has_value();
    floor_ = rivals.value_or(workStart_);
    usesLocks_ = false;
    turns_.clear();
    fenced_ = {};
    released_ = {};
}

void Order::finishWork() { the<Timeline>().latest().lastTick = now_; }

Tick Order::advance() {
    if (step_ > 1 && now_ > kLastTick / 4 * 3) requireOrder();  // one core uses fewer ticks
    return now_ += step_;
}

void Order::moveToCore(unsigned number) {
    step_ = std::bit_ceil(coreCount());
    now_ += step_ - now_ % step_ + number;
}

void Order::startTurn(std::uint64_t number) {
    turnStart_ = advance();
    if (step_ > 1) return;  // blocks that run together never have to be named
    Turns* last = turns_.empty() ? nullptr : &turns_.back();
    if (last != nullptr && turnStart_ == last->tick + last->count &&
        number == last->firstBlock + last->count) {
        ++last->count;
    } else {
        turns_.push_back({turnStart_, number, 1});
    }
}

void Order::startBlock(std::uint64_t number) {
    startTurn(number);
    block_.number = number;
    block_.lastBarrier = turnStart_;
    block_.lastSyncWarp.resize(threadsOfBlock());
    block_.knowledge.clear();
    block_.locks.clear();
    block_.hasPast = false;
    isIntricate_ = hasRivals_;
}

void Order::setBlockAside() { (aside_[block_.number] = block_).hasPast = true; }

void Order::resumeBlock(std::uint64_t number) {
    startTurn(number);
    block_ = std::move(aside_.extract(number).mapped());
    isIntricate_ = hasRivals_ || block_.hasPast || !block_.knowledge.empty();
}

std::uint64_t Order::blockOf(Visit visit) const {
    const auto next = std::ranges::upper_bound(turns_, Tick{visit.tick}, {}, &Turns::tick);
    if (next == turns_.begin()) return UINT64_MAX;
    const Turns& turns = *std::prev(next);
    return turns.firstBlock + std::min<std::uint64_t>(visit.tick - turns.tick, turns.count - 1);
}

// ---- Barriers

void Order::passBarrier() {
    block_.lastBarrier = advance();
    Knowledge all;
    for (const Knowledge& each : block_.knowledge) all.add(each);
    std::ranges::fill(block_.knowledge, all);
}

void Order::passGridBarrier() {
    lastGridBarrier_ = advance();
    if (!hasRivals_) floor_ = lastGridBarrier_;
    for (auto& [number, block] : aside_) block.hasPast = false;
}

void Order::passSyncWarp(unsigned warp, unsigned lanes) {
    advance();
    forEachLane(lanes, [&](unsigned lane) { block_.lastSyncWarp[warp * kWarpSize + lane] = now_; });
    if (block_.knowledge.empty()) return;
    Knowledge all;
    forEachLane(lanes, [&](unsigned lane) { all.add(block_.knowledge[warp * kWarpSize + lane]); });
    forEachLane(lanes, [&](unsigned lane) { block_.knowledge[warp * kWarpSize + lane] = all; });
}

// ---- Fences and atomics

Order::Knowledge& Order::ownKnowledge() {
    block_.knowledge.resize(threadsOfBlock());
    block_.locks.resize(threadsOfBlock());
    isIntricate_ = true;
    return block_.knowledge[thread_];
}

void Order::fence(Scope scope) {
    requireOrder();
    usesLocks_ = true;
    const Tick tick = advance();
    Knowledge& own = ownKnowledge();
    raiseTo(own.acquired, own.unfenced, scope);
    raiseTo(own.fenced, {tick, tick}, scope);
    if (Lock& lock = block_.locks[thread_]; lock.fences++ == 0) lock.firstFence = scope;

    Fenced& fenced = fenced_[block_.number];
    const Tick syncWarp = block_.lastSyncWarp[thread_];
    fenced.threads.resize(std::max<std::size_t>(fenced.threads.size(), thread_ + 1));
    raiseTo(fenced.threads[thread_], {tick, tick}, scope);
    raiseTo(fenced.warps[thread_ / kWarpSize], {syncWarp, syncWarp}, scope);
    raiseTo(fenced.block, {block_.lastBarrier, block_.lastBarrier}, scope);
    if (scope == Scope::device) fenced.passedOn = std::max(fenced.passedOn, own.acquired[kInBlock]);
}

void Order::passAtomic(const void* cell, cuda_sim::Atomic kind, Scope scope, std::uint64_t before,
                       std::uint64_t after) {
    const bool swaps = kind == cuda_sim::Atomic::compare && after != before;
    const auto released = released_.find(cell);
    if (!swaps && released == released_.end() && block_.knowledge.empty()) return;

    Knowledge& own = ownKnowledge();
    Lock& lock = block_.locks[thread_];
    const bool unlocks = lock.cell == cell && after == lock.openValue && after != before;
    const bool locks = swaps && !unlocks;
    if (released != released_.end())
        raiseTo(locks ? own.unfenced : own.acquired, released->second, scope);
    if (locks) lock = {cell, before};
    if (unlocks) {
        // Any holder could have come second. So each needs a fence at the start, and one at the
        // end.
        usesLocks_ = true;
        lock.cell = nullptr;
        if (lock.fences < 2) return;
        scope = std::min(scope, lock.firstFence);
    }
    if (own.fenced[kInBlock] != 0) raiseTo(released_[cell], own.fenced, scope);
}

// ---- The question

bool Order::isConcurrentInFull(Visit earlier) const {
    if (earlier.tick < workStart_) {
        const Timeline& timeline = the<Timeline>();
        return timeline.rivalWith(earlier.tick, timeline.startOfLatest()) != nullptr;
    }
    if (earlier.tick < lastGridBarrier_) return false;
    if (!isOfThisBlock(earlier)) return !isAcquired(earlier, Scope::device);
    return isConcurrentInBlock(earlier) && !isAcquired(earlier, Scope::block);
}

bool Order::isAcquired(Visit earlier, Scope scope) const {
    const std::size_t reach = widest(scope);
    if (block_.knowledge.empty() || earlier.tick >= block_.knowledge[thread_].acquired[reach])
        return false;
    const auto found = fenced_.find(blockOf(earlier));
    if (found == fenced_.end()) return false;

    const Fenced& fenced = found->second;
    Ticks until = fenced.block;
    raiseTo(until, fenced.warps[earlier.thread / kWarpSize]);
    if (earlier.thread < fenced.threads.size()) raiseTo(until, fenced.threads[earlier.thread]);
    return earlier.tick < std::max(until[reach], std::min(until[kInBlock], fenced.passedOn));
}

}  // namespace sim
