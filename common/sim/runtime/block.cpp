#include "runtime/block.hpp"

#include <algorithm>

#include "runtime/context.hpp"
#include "runtime/core.hpp"

__thread uint3 threadIdx;
__thread uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;

namespace sim {
namespace {

// After this many atomics in a row that changed nothing, a thread is probably waiting for another.
constexpr unsigned kAtomicsBeforeYield = 16;
// After this many turns in which its threads only yielded, a block is probably waiting for another.
constexpr unsigned kRoundsBeforeSpinning = 64;

}  // namespace

uint3 coordinates(std::uint64_t number, dim3 sizes) {
    return {static_cast<unsigned>(number % sizes.x),
            static_cast<unsigned>(number / sizes.x % sizes.y),
            static_cast<unsigned>(number / sizes.x / sizes.y)};
}

// ---- On the host's stack

void Block::prepare(const Launch& launch, Observer* observer) {
    launch_ = &launch;
    lanesToResume_ = 0;
    warpGoesOn_ = false;
    observer_ = observer;
    coordinates_.clear();
    for (unsigned z = 0; z < blockDim.z; ++z) {
        for (unsigned y = 0; y < blockDim.y; ++y) {
            for (unsigned x = 0; x < blockDim.x; ++x) coordinates_.push_back({x, y, z});
        }
    }
    threads_.warps.resize((coordinates_.size() + kWarpSize - 1) / kWarpSize);
    threads_.barrierSites.resize(coordinates_.size());
    freeAllFibers();
}

Block::State Block::start() {
    threads_.unfinished = coordinates_.size();
    threads_.votes = {};
    nextThread_ = idleAtomics_ = 0;
    gridBarrierSite_ = nullptr;
    for (Warp& warp : threads_.warps) {
        startWarp(warp);
        advanceWarp(warp);
    }
    return goOn();
}

Block::State Block::goOn() {
    for (idleRounds_ = 0; threads_.unfinished > 0; ++idleRounds_) {
        if (std::ranges::none_of(threads_.warps, &Warp::ready)) {
            openBarrier();
            if (gridBarrierSite_ != nullptr) return State::atGridBarrier;
        }
        if (idleRounds_ > kRoundsBeforeSpinning) return State::spinning;
        for (Warp& warp : threads_.warps) advanceWarp(warp);
    }
    return State::finished;
}

Block::Image Block::setAside() {
    Image image{threads_, {}};
    for (const Warp& warp : threads_.warps) {
        forEachLane(warp.alive, [&](unsigned lane) {
            image.stacks.push_back(warp.lanes[lane].fiber->image());
        });
    }
    freeAllFibers();
    return image;
}

// A stack holds pointers into itself, so each goes back to the fiber that it came from.
void Block::restore(Image image) {
    threads_ = std::move(image.threads);
    nextThread_ = endOfWarp_ = coordinates_.size();
    gridBarrierSite_ = nullptr;
    freeFibers_.clear();  // each comes back as its thread ends, and no thread is left to start
    auto stack = image.stacks.begin();
    for (const Warp& warp : threads_.warps) {
        forEachLane(warp.alive, [&](unsigned lane) { warp.lanes[lane].fiber->restore(*stack++); });
    }
}

void Block::freeAllFibers() {
    freeFibers_.clear();
    for (Fiber& fiber : fibers_) freeFibers_.push_back(&fiber);
}

void Block::startWarp(Warp& warp) {
    endOfWarp_ = std::min<unsigned>(nextThread_ + kWarpSize, coordinates_.size());
    warp.alive = ~0U >> (kWarpSize - (endOfWarp_ - nextThread_));
    warp.ready = warp.meeting = warp.ordering = 0;
    scheduler_.switchTo(nextToRun());
}

void Block::advanceWarp(Warp& warp) {
    do {
        do {
            warp_ = &warp;
            lanesToResume_ = std::exchange(warp.ready, 0);
            if (lanesToResume_ != 0) scheduler_.switchTo(nextToRun());
        } while (closeMeeting(warp));
        if (observer_ != nullptr) observer_->pauseWarp();
    } while (std::exchange(warpGoesOn_, false));
}

// The lanes of a warp pass the core from one to the next, and the last gives it back.
Context& Block::nextToRun() {
    if (lanesToResume_ != 0) {
        fiber_ = warp_->lanes[std::countr_zero(lanesToResume_)].fiber;
        lanesToResume_ &= lanesToResume_ - 1;
        return *fiber_;
    }
    if (nextThread_ == endOfWarp_) return scheduler_;
    if (freeFibers_.empty()) freeFibers_.push_back(&fibers_.emplace_back());
    fiber_ = freeFibers_.back();
    freeFibers_.pop_back();
    fiber_->reset([] { core->block.work(); });
    return *fiber_;
}

// The waiting lanes that mean the same meeting as `lane` does.
unsigned Block::company(const Warp& warp, unsigned lane) {
    const Lane& first = warp.lanes[lane];
    unsigned lanes = 0;
    forEachLane(warp.meeting, [&](unsigned other) {
        const Lane& second = warp.lanes[other];
        const bool same =
            first.mask == second.mask && (first.mask != 0 || first.site == second.site);
        if (same) lanes |= 1U << other;
    });
    return lanes;
}

// Ends one meeting: a complete one if possible, then one with no mask, which more lanes can no
// longer join, or else one that can never become complete.
bool Block::closeMeeting(Warp& warp) {
    unsigned lanes = 0;
    unsigned maskless = 0;
    const auto first = [&] { return warp.lanes[std::countr_zero(lanes)]; };
    const auto missing = [&] { return first().mask & warp.alive & ~lanes; };
    for (unsigned left = warp.meeting; left != 0; left &= ~lanes) {
        lanes = company(warp, std::countr_zero(left));
        if (first().mask != 0 && missing() == 0) break;
        if (first().mask == 0 && maskless == 0) maskless = lanes;
    }
    if (lanes == 0) return false;
    if (maskless != 0 && (first().mask == 0 || missing() != 0)) lanes = maskless;
    if (missing() != 0 && warp.ready != 0) return false;

    if (observer_ != nullptr) {
        observer_->passWarpMeeting({.warp = static_cast<unsigned>(&warp - threads_.warps.data()),
                                    .lanes = lanes,
                                    .missing = missing(),
                                    .uninvited = first().mask != 0 ? lanes & ~first().mask : 0,
                                    .ordersMemory = (warp.ordering & lanes) != 0,
                                    .site = first().site});
    }
    warp.delivered = warp.offered;
    forEachLane(lanes, [&](unsigned lane) { warp.lanes[lane].mask = lanes; });
    warp.meeting &= ~lanes;
    warp.ordering &= ~lanes;
    warp.ready |= lanes;
    return true;
}

void Block::openBarrier() {
    if (observer_ != nullptr) observer_->passBarrier(threads_.barrierSites);
    threads_.lastVotes = std::exchange(threads_.votes, {});
    for (Warp& warp : threads_.warps) warp.ready = warp.alive;
    idleRounds_ = 0;
}

// ---- On a fiber

cuda_sim::Votes Block::waitForBlock(bool vote, const void* site) {
    ++(vote ? threads_.votes.yes : threads_.votes.no);
    threads_.barrierSites[thread_] = site;
    park();
    return threads_.lastVotes;
}

void Block::waitForGrid(const void* site) {
    gridBarrierSite_ = site;
    waitForBlock(true, site);
}

cuda_sim::WarpMeeting Block::waitForWarp(unsigned mask, unsigned long long value, bool ordersMemory,
                                         const void* site) {
    const unsigned lane = thread_ % kWarpSize;
    Warp& before = currentWarp();
    before.meeting |= currentLaneBit();
    if (ordersMemory) before.ordering |= currentLaneBit();
    before.offered[lane] = value;
    before.lanes[lane].site = site;
    before.lanes[lane].mask = mask;
    park();
    const Warp& after = currentWarp();  // it has moved, if the block was set aside
    return {static_cast<int>(lane), after.lanes[lane].mask, after.delivered.data()};
}

void Block::yield() {
    currentWarp().ready |= currentLaneBit();
    park();
}

void Block::letWarpCatchUp() {
    warpGoesOn_ = true;
    yield();
}

void Block::noteAtomic(bool changed) {
    if (changed) {
        idleAtomics_ = idleRounds_ = 0;
    } else if (++idleAtomics_ % kAtomicsBeforeYield == 0) {
        yield();
    }
}

void Block::abandonThread() {
    finishThread();
    leaveFiber();
}

[[gnu::flatten]] void Block::work() {
    while (nextThread_ < endOfWarp_) {
        enter(nextThread_++);
        running = Running::kernel;
        launch_->runThread(launch_->kernel.body, launch_->values.data());
        finishThread();
    }
    leaveFiber();
}

void Block::leaveFiber() {
    Fiber* own = fiber_;
    Context& next = nextToRun();  // first, so that it is not this one, whose stack is still in use
    freeFibers_.push_back(own);
    own->switchTo(next);
    __builtin_unreachable();
}

void Block::finishThread() {
    running = Running::simulator;
    if (observer_ != nullptr) observer_->leaveThread(true);
    currentWarp().alive &= ~currentLaneBit();
    threads_.barrierSites[thread_] = nullptr;
    --threads_.unfinished;
    idleRounds_ = 0;
}

void Block::park() {
    const unsigned thread = thread_;
    if (observer_ != nullptr) observer_->leaveThread(false);
    Fiber* own = currentWarp().lanes[thread % kWarpSize].fiber = fiber_;
    own->switchTo(nextToRun());
    enter(thread);
}

void Block::enter(unsigned thread) {
    thread_ = thread;
    threadIdx = coordinates_[thread];
    if (observer_ != nullptr) observer_->enterThread(thread, fiber_->stack());
}

}  // namespace sim
