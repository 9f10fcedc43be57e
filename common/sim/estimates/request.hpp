// One access by the lanes of a warp, and what its addresses alone say of its cost.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "runtime/block.hpp"

namespace sim {

using Address = std::uintptr_t;

constexpr Address kWordSize = 4;
constexpr Address kSectorSize = 32;
constexpr Address kLineSize = 128;
constexpr Address kVectorSize = 16;  // the widest load of one thread

// A cache line, and a bit for each of its four sectors.
struct TouchedLine {
    Address line;
    unsigned sectors;
};

template <typename Value>
struct PerLane {
    Value* begin() { return values.data(); }
    Value* end() { return values.data() + size; }
    const Value* begin() const { return values.data(); }
    const Value* end() const { return values.data() + size; }
    void add(Value value) { values[size++] = value; }

    std::array<Value, kWarpSize> values;
    unsigned size = 0;
};

struct Request {
    // The same lanes, each taking the `width` bytes that its address lies in.
    Request widened(Address width) const;

    PerLane<TouchedLine> lines() const;
    unsigned differentAddresses() const;
    // A bank serves one word a pass, to any number of lanes. L1 has the same 32 banks.
    unsigned bankPasses() const;
    // In shared memory a wide load takes half the passes if pairs of lanes ask for the same.
    unsigned sharedPasses() const;
    // An atomic serves one lane a pass.
    unsigned atomicBankPasses() const;

    PerLane<Address> addresses;
    Address bytes = 0;  // of each lane, at most kVectorSize
};

// L1 looks up four lines a cycle, if they fall in different parts of its directory.
unsigned lookupPasses(const PerLane<TouchedLine>& lines);

}  // namespace sim
