// One load or store by the user's code, seen just before it happens.
#pragma once

#include <cstddef>
#include <sim/reasons.hpp>

namespace sim {

struct Access {
    const std::byte* address;
    std::size_t bytes;
    bool isWrite;
    const void* site;      // the return address of the hook, which gives the line
    bool isScalar = true;  // one value, as opposed to a range of bytes

    Action action() const { return isWrite ? Action::write : Action::read; }
    const char* verb() const { return isWrite ? "write" : "read"; }
};

}  // namespace sim
