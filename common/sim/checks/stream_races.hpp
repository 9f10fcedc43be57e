// Races with work that may still be running: by work in another stream, or by the host.
#pragma once

#include "checks/access.hpp"
#include "runtime/findings.hpp"
#include "runtime/timeline.hpp"

namespace sim {

struct Rival {
    const Work& work;
    Visit visit;
    Action action;
};

// `who` makes the access, as "the host" or "this kernel".
void describeStreamRace(Finding& finding, Buffer& buffer, const Access& access, const char* who,
                        const Rival& rival);

// The access must lie within the buffer.
void checkHostAgainstDevice(Buffer& buffer, const Access& access);
// The same for the timeline's latest work, which is not a kernel.
void checkTransfer(Buffer& buffer, const Access& access);

}  // namespace sim
