// Counts what a GPU's memory system would see: requests by whole warps.
//
// The lanes of a warp run one after the other here, and each leaves a trail of basic blocks and
// accesses. The profiler then replays the 32 trails in step, as a GPU would run them.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "checks/access.hpp"
#include "runtime/block.hpp"
#include "runtime/findings.hpp"

namespace sim {

enum Operation : std::uint8_t { globalLoad, globalStore, sharedLoad, sharedStore, constantLoad };
constexpr std::size_t kOperations = 5;

struct Requests {
    std::uint64_t accesses = 0;   // by threads
    std::uint64_t requests = 0;   // by warps
    std::uint64_t sectors = 0;    // of 32 bytes, in global memory
    std::uint64_t conflicts = 0;  // extra passes, in shared memory

    void operator+=(const Requests& other);
};

struct Usage : std::array<Requests, kOperations> {
    void operator+=(const Usage& other);
};

// The elements of one buffer that the followed thread, and its warp, touched.
struct Footprint {
    std::string name;
    bool isShared = false;
    std::size_t size = 0;
    std::set<std::size_t> threadReads, threadWrites, warpReads, warpWrites;
};

struct KernelProfile {
    LaunchRecord firstLaunch;
    std::uint64_t launches = 0;
    std::uint64_t threads = 0;
    std::uint64_t idleThreads = 0;  // those that touched no memory
    std::unordered_map<const void*, Usage> bySite;
    ThreadPlace followed{};  // in the first launch
    std::deque<Footprint> footprints;

    std::map<std::pair<std::string, int>, Usage> byLine() const;
    Usage total() const;
    std::uint64_t workingThreads() const { return threads - idleThreads; }
};

class Profiler {
public:
    Profiler();

    void startLaunch(const LaunchRecord& launch);
    void enterThread(unsigned thread);
    void finishThread();
    void step(const void* site, const std::byte* topOfStack, const void* frame);
    void record(const Buffer& buffer, const Access& access);
    // The replay will tell the tracer in which turn this event of its own falls.
    void mark(unsigned thread, const void* site, std::size_t event);
    void replayWarp();

    const std::deque<KernelProfile>& kernels() const { return kernels_; }

private:
    static constexpr std::uint32_t kNoEvent = UINT32_MAX;

    // A basic block, an access if it has bytes, or the mark of an event.
    struct Step {
        const void* site;
        const std::byte* address;
        std::uint32_t depth;
        std::uint16_t bytes;
        Operation operation;
        std::uint32_t event = kNoEvent;
    };

    void follow(const Buffer& buffer, const Access& access);
    void count(std::span<const Step* const> request);

    ThreadPlace wanted_{};
    std::deque<KernelProfile> kernels_;
    KernelProfile* kernel_ = nullptr;
    unsigned thread_ = 0;
    bool inFollowedWarp_ = false;
    bool isFollowed_ = false;
    std::map<const Buffer*, Footprint*> footprints_;
    std::array<bool, kMaxThreads> touchedMemory_{};
    std::array<std::vector<Step>, kWarpSize> trails_;
};

}  // namespace sim
