#include "estimates/memory_system.hpp"

#include <bit>

#include "runtime/context.hpp"

namespace sim {
namespace {

constexpr unsigned kRememberedLinesShift = 16;
// A scheduler stays with a warp while it can, so fewer than all of the others come in between.
constexpr double kGreed = 1.5;
constexpr double kDramBurst = 64;    // bytes that device memory delivers at once
constexpr Address kSliceSize = 512;  // bytes that lie in one slice of L2

bool isFloatingPoint(const Buffer& buffer) {
    const std::string_view type = buffer.element.name;
    return type == "float" || type == "double";
}

// Of a line's two halves, those that hold one of these sectors.
unsigned halvesOf(unsigned sectors) { return (sectors | sectors >> 1U) & 0b0101U; }

unsigned sectorsIn(const PerLane<TouchedLine>& lines) {
    unsigned sectors = 0;
    for (const TouchedLine& touched : lines) sectors += std::popcount(touched.sectors);
    return sectors;
}

}  // namespace

MemorySystem::MemorySystem(const MeasuredCard& card, Tally& tally)
    : card_(card),
      tally_(tally),
      lines_(the<std::vector<CachedLine>>()),
      block_(the<Queue>().lastBlock) {
    lines_.resize(1U << kRememberedLinesShift);
}

void MemorySystem::startBlock() {
    if (++block_ >= firstOfCompany_ + blocksEach_) firstOfCompany_ = block_;
    positions_ = {};
}

void MemorySystem::setCompany(double blocksEach, const Occupancy& fit, double multiprocessors) {
    const double bytesOfLines = blocksEach * fit.warps * kLineSize;  // if each warp brings one
    blocksEach_ = blocksEach;
    l1Reach_ = kGreed * (card_.l1Bytes - blocksEach * fit.sharedBytes) / bytesOfLines;
    l2Reach_ = card_.l2Bytes / 2 / multiprocessors / bytesOfLines;
}

void MemorySystem::passBarrier() { positions_.fill(std::ranges::max(positions_)); }

// Blocks that are sampled one after the other stand for those that share a multiprocessor.
MemorySystem::CachedLine& MemorySystem::visit(const TouchedLine& touched, unsigned warp) {
    CachedLine& cached = lines_[touched.line * 0x9E3779B97F4A7C15U >> (64 - kRememberedLinesShift)];
    const bool isNew = cached.line != touched.line || cached.block < firstOfCompany_;
    if (isNew) cached = {touched.line};
    const bool isOwn = cached.block == block_ && cached.warp == warp;
    linesMet_ += isNew ? 1 : 0;
    linesMetByWarps_ += isOwn ? 0 : 1;

    // A line that several warps use takes room only once.
    std::uint32_t& position = positions_[warp];
    const double distance =
        std::abs(1.0 * position - cached.position) * linesMet_ / linesMetByWarps_;
    if (distance > l1Reach_) cached.inL1 = 0;
    if (cached.block != block_) cached.read = cached.written = cached.lost = 0;
    if (isOwn && distance > l2Reach_) cached.lost = cached.read | cached.written;

    if (!isOwn || (touched.sectors & ~cached.inL1) != 0) ++position;
    cached.block = block_;
    cached.position = position;
    cached.warp = warp;
    return cached;
}

PerLane<TouchedLine> MemorySystem::meetGlobal(const Request& request, const Asker& asker,
                                              double& passes) {
    Span& span = spans[&asker.buffer];
    for (const Address address : request.addresses) {
        span.first = std::min(span.first, address);
        span.end = std::max(span.end, address + request.bytes);
    }
    const PerLane<TouchedLine> lines = request.lines();
    const bool isPlain = lines.size == 1 && request.bytes <= kWordSize;
    passes = card_.l1.cycles * (isPlain ? 1 : std::max(request.bankPasses(), lookupPasses(lines)));

    const double sectors = sectorsIn(lines);
    const double needed = std::ceil(1.0 * request.addresses.size * request.bytes / kSectorSize);
    tally_.count(asker.line, globalRequests, 1);
    tally_.count(asker.line, sectorsTouched, sectors);
    tally_.count(asker.line, sectorsNeeded, std::min(needed, sectors));
    return lines;
}

Service MemorySystem::useBanks(const Request& request, const Asker& asker, unsigned passes) {
    const double cycles = passes * card_.shared.cycles;
    const double needed = std::ceil(1.0 * request.addresses.size * request.bytes / kLineSize);
    tally_.count(asker.line, sharedBanks, cycles);
    tally_.count(asker.line, conflictCycles, std::max(cycles - needed * card_.shared.cycles, 0.0));
    return {cycles, Cycles{} + (card_.shared.latency + cycles - card_.shared.cycles)};
}

Service MemorySystem::load(const Request& request, const Asker& asker) {
    if (asker.buffer.space == Space::shared)
        return useBanks(request, asker, request.sharedPasses());
    if (asker.buffer.space == Space::constant) {
        const double cycles = request.differentAddresses() * card_.constantCycles;
        tally_.count(asker.line, constantCache, cycles);
        return {cycles, Cycles{} + (card_.l1.latency + cycles)};
    }

    double cycles = 0;
    double missedLines = 0, missedSectors = 0, first = 0, again = 0;
    for (const TouchedLine& touched : meetGlobal(request, asker, cycles)) {
        CachedLine& cached = visit(touched, asker.warp);
        const unsigned missed = touched.sectors & ~cached.inL1;
        if (missed == 0) continue;
        missedLines += 1;
        missedSectors += std::popcount(missed);
        first += kDramBurst * std::popcount(halvesOf(missed) & ~halvesOf(cached.read));
        again += kDramBurst * std::popcount(halvesOf(missed) & halvesOf(cached.lost));
        cached.read |= missed;
        cached.lost &= ~(halvesOf(missed) * 0b11U);
        cached.inL1 |= missed;
    }
    cycles = std::max(cycles, card_.missLineCycles * std::max(missedLines, missedSectors / 2));
    tally_.count(asker.line, l1Cache, cycles);
    if (missedLines == 0) return {cycles, Cycles{} + (card_.l1.latency + cycles)};

    BufferTraffic& traffic = tally_.buffers[&asker.buffer];
    traffic.read += first;
    traffic.readAgain += again;
    if (asker.dependsOnData) traffic.scattered += first;
    tally_.count(asker.line, newBytes, first + again);
    tally_.count(asker.line, l2Nanoseconds,
                 std::max(missedSectors * card_.readSectorNs, missedLines * card_.readLineNs));
    const double cold = first + again > 0 ? card_.dramLatency : card_.l2Latency;
    return {cycles, Cycles{card_.l2Latency, cold} + cycles};
}

void MemorySystem::widen(const Request& request, Address width, const Asker& asker) {
    if (asker.buffer.space == Space::constant) return;
    const bool isShared = asker.buffer.space == Space::shared;
    const auto passes = [&](Address bytes) -> double {
        const Request wide = request.widened(bytes);
        return isShared ? wide.sharedPasses() : wide.bankPasses();
    };
    const double more = std::max(passes(width) - passes(width / 2), 0.0);
    tally_.count(asker.line, isShared ? sharedBanks : l1Cache, more * card_.shared.cycles);
}

void MemorySystem::carryAlong(const Request& request, bool isStore, const Asker& asker) {
    if (asker.buffer.space == Space::shared || asker.buffer.space == Space::constant) return;
    const auto bytes = static_cast<double>(request.addresses.size * request.bytes);
    tally_.count(asker.line, sectorsNeeded, bytes / kSectorSize);
    if (isStore) tally_.buffers[&asker.buffer].stored += bytes;
}

void MemorySystem::countWrite(const PerLane<TouchedLine>& lines, const Request& request,
                              const Asker& asker) {
    double bytes = 0, again = 0;
    for (const TouchedLine& touched : lines) {
        CachedLine& cached = visit(touched, asker.warp);
        bytes += kSectorSize * std::popcount(touched.sectors & ~cached.written);
        // A sector that left L2 half written has to be fetched, and written once more.
        again += 2 * kSectorSize * std::popcount(touched.sectors & cached.lost);
        cached.written |= touched.sectors;
        cached.lost &= ~touched.sectors;
    }
    BufferTraffic& traffic = tally_.buffers[&asker.buffer];
    traffic.written += bytes;
    traffic.readAgain += again;
    traffic.stored += static_cast<double>(request.addresses.size * request.bytes);
    tally_.count(asker.line, newBytes, bytes + again);
}

// Every store goes through to L2.
Service MemorySystem::store(const Request& request, const Asker& asker) {
    if (asker.buffer.space == Space::shared) return useBanks(request, asker, request.bankPasses());
    double cycles = 0;
    const PerLane<TouchedLine> lines = meetGlobal(request, asker, cycles);
    const double sectors = sectorsIn(lines);
    countWrite(lines, request, asker);
    cycles =
        std::max({cycles, sectors * card_.storeSectorCycles, lines.size * card_.storeLineCycles});
    tally_.count(asker.line, l1Cache, cycles);
    tally_.count(asker.line, l2Nanoseconds,
                 std::max(sectors * card_.writeSectorNs, lines.size * card_.writeLineNs));
    return {cycles, Cycles{} + (card_.l2Latency + cycles)};
}

// ---- Atomics

// Integers have an instruction, and one for adding 1 that counts lanes. Floats take a loop that
// tries again until no other thread has come between.
Service MemorySystem::sharedAtomic(const Request& request, const Asker& asker) {
    const bool loops = isFloatingPoint(asker.buffer) || request.bytes > kWordSize;
    const unsigned passes =
        asker.isIncrement && !loops ? request.bankPasses() : request.atomicBankPasses();
    const double colliding = 1 - 1.0 * request.differentAddresses() / request.addresses.size;
    const double each = loops ? std::lerp(card_.sharedFloatAtomic.cycles,
                                          card_.busySharedFloatAtomicCycles, colliding)
                              : card_.shared.cycles;
    tally_.count(asker.line, sharedBanks, passes * each);
    tally_.count(asker.line, sharedAtomicCycles, passes * each);
    const double cycles = passes * (loops ? card_.sharedFloatAtomic.latency : each);
    return {cycles, Cycles{} + (card_.shared.latency + cycles)};
}

// A slice of L2 updates one sector a step, and of that sector each word once.
Service MemorySystem::atomic(const Request& request, const Asker& asker) {
    if (asker.buffer.space == Space::shared) return sharedAtomic(request, asker);
    const bool isFloat = isFloatingPoint(asker.buffer);
    double cycles = 0;
    countWrite(meetGlobal(request, asker, cycles), request, asker);

    PerLane<Address> sorted = request.addresses;
    std::sort(sorted.begin(), sorted.end());
    // Where the compiler sees that all lanes have one address, it adds their integers first.
    if (!isFloat && !asker.dependsOnData && *sorted.begin() == sorted.end()[-1]) sorted.size = 1;

    double steps = 0;
    for (const Address* lane = sorted.begin(); lane != sorted.end();) {
        const Address sector = *lane / kSectorSize;
        double most = 0;
        for (double same = 0; lane != sorted.end() && *lane / kSectorSize == sector; ++lane) {
            same = lane != sorted.begin() && lane[-1] == *lane ? same + 1 : 1;
            most = std::max(most, same);
        }
        join(slices_[sector * kSectorSize / kSliceSize], most);
        if (isFloat) join(floatSectors_[sector], most);
        steps += most;
    }
    join(allAtomics_, steps);

    cycles = std::max(cycles, steps * card_.storeSectorCycles);
    tally_.count(asker.line, l1Cache, cycles);
    tally_.count(asker.line, atomicSteps, steps);
    tally_.count(asker.line, l2Nanoseconds, steps * card_.spreadAtomicNs);
    return {cycles, Cycles{} + (card_.l2Latency + cycles)};
}

void MemorySystem::join(Queue& queue, double steps) const {
    queue.steps += steps;
    if (std::exchange(queue.lastBlock, block_) != block_) ++queue.blocks;
}

// An address that many of the sampled blocks use is taken to be used by their share of all blocks.
double MemorySystem::longest(const Queues& queues, double scale) const {
    const double many = std::max(allAtomics_.blocks / 16.0, std::min(allAtomics_.blocks, 3U) * 1.0);
    double most = 0;
    for (const auto& [address, queue] : queues)
        most = std::max(most, queue.steps * (queue.blocks >= many ? scale : 1));
    return most;
}

double MemorySystem::hottestAtomicNs(double steps) const {
    if (allAtomics_.steps == 0) return 0;
    const double scale = steps / allAtomics_.steps;
    return std::max(longest(slices_, scale) * card_.atomicNs,
                    longest(floatSectors_, scale) * card_.floatAtomicNs);
}

}  // namespace sim
