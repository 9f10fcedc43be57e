// What simcc lists of a kernel's optimised code, so that its time can be estimated.
//
// The code is cut into stretches, at each basic block and at each access to memory. A running
// thread reports the stretches that it enters, and each holds its instructions in the terms below.
// compiler/listing.cpp writes these structures, field by field.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cuda_sim {

// What a card has a price for.
enum class Operation : std::uint16_t {
    integer,
    integerDivide,
    longDivide,
    special,  // what the special function units do in one step: __expf, rsqrtf, a conversion
    shuffle,
    tileProduct,
    // clang-format off
    floats, floatDivide, floatSqrt, floatExp, floatLog, floatSin, floatTanh, floatPow,
    doubles, doubleDivide, doubleSqrt, doubleExp, doubleLog, doubleSin, doubleTanh, doublePow,
    // clang-format on
};
constexpr std::size_t kOperationCount = static_cast<std::size_t>(Operation::doublePow) + 1;

enum class Role : std::uint16_t {
    copy,  // a GPU has registers enough to need none
    add,
    multiply,
    compute,
    loopTest,
    branch,  // any other decision, which costs only its comparison
    // The stretch's own access, at an address from its operand.
    load,
    store,
    atomic,
    storedValue,   // the operands are what the last store writes
    arrayElement,  // of a thread's own array; the operands are its address
};

// A register, or a place on the stack. A number that the compiler knows is in none.
using Slot = std::uint16_t;
constexpr Slot kNoSlot = 0;

struct Instruction {
    const char* file;
    std::uint32_t line;
    std::uint32_t onlyAfter;  // if not 0, it runs only when coming from the stretch of this order
    Role role;
    Operation operation;
    Slot to;
    Slot from[3];
};

struct Stretch {
    const Instruction* code;
    std::uint32_t length;
    // Where a warp's lanes have parted, those at the lowest order go first. So they join again
    // after a branch, and a lane that comes back to the top of a loop waits as if at its end.
    std::uint32_t order;
    std::uint32_t orderAgain;
    std::uint32_t frameBytes;  // of its function's stack
    std::uint16_t bytes;       // of its access; 0 if there is none, or if only the run can tell
    std::uint16_t isPart;      // the source has one wider access, which the compiler split
};

}  // namespace cuda_sim
