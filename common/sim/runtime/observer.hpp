// What the runtime tells the checks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <sim/atomics.hpp>
#include <span>
#include <string>

namespace sim {

struct Buffer;
class Grid;

// Threads are numbered within their block, x first. A site is the return address of a call.
struct WarpCall {
    unsigned warp;
    unsigned lanes;      // those that made it
    unsigned missing;    // in the mask, but waiting somewhere else
    unsigned uninvited;  // made it, but are not in the mask
    bool ordersMemory;   // __syncwarp does, and shuffles and votes do not
    const void* site;
};

// Watches the blocks that one core runs.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void startBlock(std::uint64_t number) = 0;
    virtual void setBlockAside() = 0;
    virtual void resumeBlock(std::uint64_t number) = 0;
    // The core stops running blocks, perhaps in the middle of one.
    virtual void leaveCore() = 0;

    virtual void enterThread(unsigned thread, std::span<const std::byte> stack) = 0;
    virtual void leaveThread(bool finished) = 0;
    // No thread of the current warp can go on for now.
    virtual void pauseWarp() = 0;

    // One site for each thread of the block: null for those that have finished.
    virtual void passBarrier(std::span<const void* const> sites) = 0;
    virtual void passGridBarrier() = 0;
    virtual void passWarpMeeting(const WarpCall& call) = 0;
    // Returns what the running thread gets from a lane that takes no part in its shuffle.
    virtual unsigned long long shuffleFromAbsentLane(unsigned lane, const void* site) = 0;

    virtual void beginAtomic(const void* address, std::size_t bytes, cuda_sim::Atomic kind,
                             cuda_sim::Scope scope, const void* site) = 0;
    virtual void endAtomic() = 0;
    virtual void fence(cuda_sim::Scope scope) = 0;
};

// Checks the piece of work that was last put into a stream.
class WorkChecker {
public:
    virtual ~WorkChecker() = default;

    virtual void run(Grid& grid) = 0;
    // A copy, a memset or a library uses these bytes.
    virtual void transfer(Buffer& buffer, const void* address, std::size_t bytes, bool isWrite) = 0;
};

// Set along with `checking`.
inline WorkChecker* workChecker = nullptr;

// Gives the piece of work that was last put into a stream the time that it would take on a card.
class WorkTimer {
public:
    virtual ~WorkTimer() = default;

    virtual void run(Grid& grid) = 0;
    // A side that is null is the host's pageable memory.
    virtual void copy(const Buffer* to, const Buffer* from, std::size_t bytes) = 0;
    virtual void fill(std::size_t bytes) = 0;
    virtual void refuseLaunch(const std::string& file, int line, const std::string& why) = 0;
    virtual void callLibrary(const char* name) = 0;
};

// Set once an estimated object is loaded.
inline WorkTimer* workTimer = nullptr;

}  // namespace sim
