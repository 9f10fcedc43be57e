#include "runtime/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <thread>

#include "runtime/findings.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

using namespace std::chrono_literals;

constexpr auto kWorthSharing = 20us;  // about what it takes to wake another core
constexpr auto kWorthShowing = 3s;
constexpr std::uint64_t kNoBlock = UINT64_MAX;

}  // namespace

Grid::Grid(Launch& launch)
    : launch(launch),
      size_(std::uint64_t{launch.record.grid.x} * launch.record.grid.y * launch.record.grid.z),
      nextProgress_(start_ + kWorthShowing) {
    gridDim = launch.record.grid;
    blockDim = launch.record.block;
}

Grid::~Grid() {
    coreNumber(0).grid = nullptr;
    if (progressIsShown_ && the<Settings>().terminal) fmt::print(stderr, "\r\033[K");
}

void Grid::runUnchecked() {
    const auto isLong = [&] { return canRunTogether() && Clock::now() - start_ > kWorthSharing; };
    if (!runInOrder(nullptr, isLong) || started() == size_) return;
    if (runTogether({}) && started() < size_) runInOrder(nullptr);
}

// A shared variable at file scope has one address, so only one block at a time can have it.
bool Grid::canRunTogether() const {
    return coreCount() > 1 && size_ - started() > 1 && !needsOrder_ && !launch.isCooperative &&
           !SharedMemory::hasFileScope();
}

// Steps of the golden ratio leave the smallest gaps, however few of them are taken.
void Grid::scatter() {
    stride_ = static_cast<std::uint64_t>(static_cast<double>(size_) / std::numbers::phi);
    while (std::gcd(stride_, size_) != 1) ++stride_;
}

uint3 Grid::placeOf(std::uint64_t number) const {
    if (stride_ != 1) number = static_cast<std::uint64_t>(__uint128_t{number} * stride_ % size_);
    return coordinates(number, gridDim);
}

void Grid::rewind(std::uint64_t block) {
    next_ = block;
    aside_.clear();
    isAbandoned_ = false;
}

bool Grid::runOn(Core& chosen, Observer* observer, const std::function<void()>& blocks) {
    core = &chosen;
    core->grid = this;
    core->observer = observer;
    core->block.prepare(launch, observer);
    if (_setjmp(core->leaveGrid) == 0) blocks();
    running = Running::simulator;
    if (observer != nullptr) observer->leaveCore();
    core->isAhead = false;
    core->blockNumber = kNoBlock;
    core = nullptr;
    return !isAbandoned_;
}

Block::State Grid::startBlock(std::uint64_t number) {
    core->blockNumber.store(number, std::memory_order_release);
    blockIdx = placeOf(number);
    core->shared.startBlock();
    if (core->observer != nullptr) core->observer->startBlock(number);
    if (core->number == 0) showProgress();
    return core->block.start();
}

// ---- One core

bool Grid::runInOrder(Observer* observer, const std::function<bool()>& isEnough) {
    coreNumber(0).shared.startLaunch(launch);
    return runOn(coreNumber(0), observer, [&] {
        while (started() < size_ || !aside_.empty()) {
            // A GPU too starts a block only when it has room for it.
            const bool starts = started() < size_ && aside_.size() < launch.residentBlocks();
            const Block::State state = starts ? startBlock(next_++) : resumeNextBlock();
            if (state != Block::State::finished) setAside(state);
            if (isEnough && aside_.empty() && isEnough()) return;
        }
    });
}

void Grid::setAside(Block::State state) {
    needsOrder_ = true;
    if (core->observer != nullptr) core->observer->setBlockAside();
    aside_.push_back(
        {core->blockNumber,
         state == Block::State::atGridBarrier ? core->block.gridBarrierSite() : nullptr,
         core->block.setAside(), core->shared.image()});
}

Block::State Grid::resumeNextBlock() {
    auto next = std::ranges::find(aside_, nullptr, &Aside::gridBarrier);
    if (next == aside_.end()) {
        openGridBarrier();
        next = aside_.begin();
    }
    core->blockNumber = next->number;
    blockIdx = placeOf(next->number);
    core->shared.restore(next->shared);
    core->block.restore(std::move(next->threads));
    if (core->observer != nullptr) core->observer->resumeBlock(next->number);
    aside_.erase(next);
    return core->block.goOn();
}

void Grid::openGridBarrier() {
    if (aside_.size() < size_) {
        report({.kind = Kind::barrierDivergence,
                .reason = Reason::skippedBarrier,
                .message = fmt::format("only {} of {} reach this barrier of the grid",
                                       aside_.size(), counted(size_, "block")),
                .finerAdvice = advice::kWholeGrid,
                .where = lineOf(aside_.front().gridBarrier),
                .place = ThreadPlace{placeOf(aside_.front().number), {}}});
    }
    for (Aside& block : aside_) block.gridBarrier = nullptr;
    if (core->observer != nullptr) core->observer->passGridBarrier();
}

// ---- All cores

bool Grid::runTogether(std::span<Observer* const> observers) {
    for (unsigned number = 1; number < coreCount(); ++number) {
        coreNumber(number).shared.startLike(coreNumber(0).shared, launch);
        coreNumber(number).blockNumber = kNoBlock;
    }
    shareAmongCores([&](Core& own) {
        runOn(own, observers.empty() ? nullptr : observers[own.number], [&] { takeBlocks(); });
    });
    return !isAbandoned_;
}

void Grid::takeBlocks() {
    core->blockNumber = 0;  // until it knows its block, it holds back all others
    while (!needsOrder_ && !isAbandoned_) {
        const std::uint64_t number = next_++;
        if (number >= size_) return;
        core->isAhead = true;
        for (Block::State state = startBlock(number); state != Block::State::finished;) {
            requireOrder();
            state = core->block.goOn();
        }
    }
}

// The checks can undo a block, and then run it again in order. Without them it waits for its turn.
void Grid::requireOrder() {
    if (!needsOrder_) needsOrder_ = true;
    if (!core->isAhead) return;
    if (core->observer != nullptr) abandon();
    for (unsigned other = 0; other < coreCount(); ++other) {
        while (coreNumber(other).blockNumber < core->blockNumber) std::this_thread::yield();
    }
    core->isAhead = false;
}

void Grid::abandon() {
    isAbandoned_ = true;
    _longjmp(core->leaveGrid, 1);
}

void Grid::stopIfAbandoned() {
    if (isAbandoned_) abandon();
}

void Grid::showProgress() {
    const Settings& settings = the<Settings>();
    if (settings.quiet || Clock::now() < nextProgress_) return;
    nextProgress_ = Clock::now() + (settings.terminal ? 200ms : 10s);
    progressIsShown_ = true;
    fmt::print(stderr, "{}{}: {}% of {}{}", settings.terminal ? "\r" : "", launch.kernel.name,
               100 * core->blockNumber / size_, counted(size_, "block"),
               settings.terminal ? "\033[K" : "\n");
}

}  // namespace sim
