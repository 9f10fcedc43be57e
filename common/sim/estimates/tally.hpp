// What some blocks ask of the card. All of it adds up, so a sample can stand for a launch.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

#include "runtime/buffer.hpp"

namespace sim {

// Cycles, reckoned twice: as if L2 held all the data, and as if it held none.
struct Cycles {
    double hot = 0;
    double cold = 0;

    Cycles operator+(Cycles other) const { return {hot + other.hot, cold + other.cold}; }
    Cycles operator+(double both) const { return {hot + both, cold + both}; }
};

inline Cycles later(Cycles left, Cycles right) {
    return {std::max(left.hot, right.hot), std::max(left.cold, right.cold)};
}

// Limits that act at once: the largest decides, and one that is as large adds a quarter.
inline double together(double first, double second) {
    return std::cbrt(first * first * first + second * second * second);
}

enum Count : std::uint8_t {
    // Cycles for which each part of a multiprocessor is busy.
    issuing,
    integerUnits,
    doubleUnits,
    specialUnits,
    tensorCores,
    constantCache,
    barrierUnit,
    l1Cache,
    sharedBanks,

    l2Nanoseconds,
    newBytes,       // of device memory, that the block had not met before
    atomicSteps,    // in L2
    waitingCycles,  // of warps, for results

    // What the advice and the roofline go by.
    instructionPlaces,  // one for each of a warp's threads, in each instruction
    instructionLanes,   // those of them that take part
    sectorsTouched,
    sectorsNeeded,  // if the same words lay side by side
    globalRequests,
    conflictCycles,      // of sharedBanks
    sharedAtomicCycles,  // of sharedBanks
    localArrayCycles,    // of l1Cache
    floatOperations,
    workingThreads,  // those that touch memory

    kCounts,
};

struct Counts : std::array<double, kCounts> {
    Counts() : array{} {}

    void add(const Counts& other, double weight) {
        for (std::size_t count = 0; count < kCounts; ++count)
            (*this)[count] += weight * other[count];
    }

    // Global and shared memory go through one pipe, and the other parts work beside it.
    double busyCycles() const {
        const double arithmetic = *std::max_element(begin(), begin() + l1Cache);
        return together(arithmetic, (*this)[l1Cache] + (*this)[sharedBanks]);
    }
};

// Bytes of one buffer that pass between multiprocessors and L2.
struct BufferTraffic {
    double read = 0;       // for the first time in a block
    double scattered = 0;  // of those, at addresses that depend on data
    double readAgain = 0;  // too long after the first time for L2 to have kept them
    double written = 0;    // whole sectors
    double stored = 0;     // the part of them that threads gave values
};

struct Tally {
    void add(const Tally& other, double weight);
    void count(std::size_t line, Count what, double amount) {
        total[what] += amount;
        lines[line][what] += amount;
    }

    double blocks = 0;
    Cycles duration;  // the sum of each block's, if it had a multiprocessor to itself
    double work = 0;  // for the simulator: see block_meter.cpp
    Counts total;
    std::vector<Counts> lines;
    std::map<const Buffer*, BufferTraffic> buffers;
};

inline void Tally::add(const Tally& other, double weight) {
    blocks += weight * other.blocks;
    duration = duration + Cycles{weight * other.duration.hot, weight * other.duration.cold};
    work += weight * other.work;
    total.add(other.total, weight);
    lines.resize(std::max(lines.size(), other.lines.size()));
    for (std::size_t line = 0; line < other.lines.size(); ++line)
        lines[line].add(other.lines[line], weight);
    for (const auto& [buffer, traffic] : other.buffers) {
        BufferTraffic& own = buffers[buffer];
        own.read += weight * traffic.read;
        own.scattered += weight * traffic.scattered;
        own.readAgain += weight * traffic.readAgain;
        own.written += weight * traffic.written;
        own.stored += weight * traffic.stored;
    }
}

}  // namespace sim
