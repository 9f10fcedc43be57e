#include "estimates/block_meter.hpp"

#include "runtime/arena.hpp"
#include "runtime/context.hpp"

namespace sim {
namespace {

// Work is counted in one lane's stretches. These take the simulator about as long as so many.
constexpr double kWorkOfWarpStep = 16;
constexpr double kWorkOfResuming = 8;

}  // namespace

BlockMeter::BlockMeter(const MeasuredCard& card, Grid& grid)
    : memory(card, tally),
      around{card, tally, memory, {}},
      card_(card),
      grid_(grid),
      trails_(the<Trails>()) {
    for (const PointerArgument& argument : grid.launch.pointers) {
        Buffer* buffer = arena.find(argument.pointer);
        if (buffer == nullptr) continue;
        buffer->name = argument.name;
        if (argument.element.bytes != 0) buffer->element = argument.element;
        if (argument.isRestricted) around.restricted.insert(buffer);
    }
    const auto threads = static_cast<unsigned>(occupancy().threads);
    for (unsigned first = 0; first < threads; first += kWarpSize)
        warps_.emplace_back(around, first / kWarpSize, std::min(threads - first, kWarpSize));
}

bool BlockMeter::measureNext(const std::function<bool()>& isEnough) {
    tally = {};
    tally.lines.resize(lines.size());
    beforePhase_ = {};
    isEnough_ = &isEnough;
    const bool isWhole = grid_.runInOrder(this, [] { return true; });
    if (!isWhole) grid_.rewind(grid_.started());
    endPhase(true);
    for (const WarpClock& warp : warps_)
        tally.total[workingThreads] += tally.blocks * std::popcount(warp.lanesThatTouchedMemory);
    return isWhole;
}

double BlockMeter::shareFinishedAlone() const {
    const bool areAllFinished = !metBarrier_ && finishedThreads_ == highestThread_ + 1;
    return areAllFinished ? finishedThreads_ / occupancy().threads : 0;
}

void BlockMeter::startBlock(std::uint64_t /*number*/) {
    tally.blocks += 1;
    highestThread_ = finishedThreads_ = 0;
    metBarrier_ = false;
    memory.startBlock();
    for (WarpClock& warp : warps_) warp.start();
}

void BlockMeter::enterThread(unsigned thread, std::span<const std::byte> /*stack*/) {
    thread_ = thread;
    highestThread_ = std::max(highestThread_, thread);
    tally.work += kWorkOfResuming;
    trails_.enter(thread % kWarpSize);
}

void BlockMeter::leaveThread(bool finished) {
    trails_.leave();
    if (finished) ++finishedThreads_;
}

void BlockMeter::pauseWarp() {
    WarpClock& warp = warps_[thread_ / kWarpSize];
    setCompany();
    trails_.replay([&](const WarpStep& step) {
        const Known& known = meet(*step.stretch);
        warp.run(step, known.lines, known.slots);
        tally.work += kWorkOfWarpStep + step.request.addresses.size;
    });
    if ((*isEnough_)()) grid_.abandon();
}

// A kernel's shared memory is known only once a thread has declared it.
void BlockMeter::setCompany() {
    const Occupancy fit = occupancy();
    const auto blocks = static_cast<double>(grid_.size());
    const double each = std::min(fit.blocks, std::ceil(blocks / card_.multiprocessors));
    memory.setCompany(each, fit, std::min(blocks, card_.multiprocessors));
}

const BlockMeter::Known& BlockMeter::meet(const cuda_sim::Stretch& stretch) {
    const auto [entry, isNew] = known_.try_emplace(&stretch);
    Known& known = entry->second;
    if (!isNew) return known;

    frameBytes_ = std::max<double>(frameBytes_, stretch.frameBytes);
    for (const cuda_sim::Instruction& instruction : std::span(stretch.code, stretch.length)) {
        const SourceLine line{instruction.file, static_cast<int>(instruction.line)};
        known.lines.push_back(std::ranges::find(lines, line) - lines.begin());
        if (known.lines.back() == lines.size()) lines.push_back(line);
        const std::size_t highest = std::max(instruction.to, std::ranges::max(instruction.from));
        known.slots = std::max(known.slots, highest + 1);
    }
    tally.lines.resize(lines.size());
    return known;
}

// A phase lasts until its slowest warp is done, and no less than its warps keep the units busy.
void BlockMeter::endPhase(bool isLast) {
    Cycles slowest;
    for (WarpClock& warp : warps_) slowest = later(slowest, warp.arrive(isLast));
    Counts phase = tally.total;
    phase.add(std::exchange(beforePhase_, tally.total), -1);
    const double busy = phase.busyCycles();
    tally.duration =
        tally.duration + Cycles{together(slowest.hot, busy), together(slowest.cold, busy)};
}

void BlockMeter::passBarrier(std::span<const void* const> /*sites*/) {
    metBarrier_ = true;
    endPhase(false);
    memory.passBarrier();
    const double cycles = card_.barrier.cycles * static_cast<double>(warps_.size());
    tally.total[barrierUnit] += cycles;
    tally.duration = tally.duration + (card_.barrier.latency + cycles);
    beforePhase_ = tally.total;
}

void BlockMeter::beginAtomic(const void* address, std::size_t bytes, cuda_sim::Atomic /*kind*/,
                             cuda_sim::Scope /*scope*/, const void* /*site*/) {
    atomicCell_ = bytes == kWordSize ? address : nullptr;
    if (atomicCell_ != nullptr) beforeAtomic_ = wordAt(address);
}

void BlockMeter::endAtomic() {
    if (atomicCell_ != nullptr && wordAt(atomicCell_) == beforeAtomic_ + 1) trails_.markIncrement();
}

}  // namespace sim
