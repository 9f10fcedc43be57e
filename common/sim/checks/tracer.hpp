// Records what each thread does, for a check's diagnosis and for the page of `./lab view`.
//
// It has room for only so much. The chosen blocks, or else the first ones, are recorded whole. Of
// the others it keeps the writes to global memory, and the accesses that fall outside a buffer.
#pragma once

#include <map>
#include <set>
#include <sim/trace.hpp>
#include <unordered_map>
#include <vector>

#include "checks/access.hpp"
#include "checks/index_use.hpp"
#include "runtime/findings.hpp"
#include "runtime/launch.hpp"
#include "runtime/observer.hpp"

namespace sim {

class Profiler;

struct TracedBuffer {
    const std::byte* data;
    std::size_t size;  // in elements
    Space space;
    Element element;
    std::string name;
};

struct TracedArgument {
    std::string name;
    double value;  // for a pointer, the cell that it points to
    std::optional<std::uint16_t> buffer;
};

struct TracedLaunch {
    LaunchRecord record;
    std::vector<TracedArgument> arguments;
    std::string indexRemark;
    bool ignoresAnIndex = false;
    std::set<std::uint32_t> wholeBlocks;
    bool hasAllWrites = true;
    std::map<std::uint16_t, std::vector<double>> contents;  // of the buffers, once it has run
};

struct Trace {
    std::vector<Event> events;
    std::vector<TracedLaunch> launches;
    std::vector<TracedBuffer> buffers;
    std::vector<const void*> sites;
    std::vector<std::string> variables;
    bool hasAllWrites = true;
};

class Tracer {
public:
    Tracer();

    // `profiler` finds out which lanes act together. It may be null.
    void startLaunch(const Launch& launch, Profiler* profiler);
    void finishLaunch(const IndexUse& indexUse);
    // With SIM_TRACE_ALONE, the last launch that has chosen blocks runs only those, and ends the
    // run.
    std::vector<std::uint64_t> blocksToRunAlone();
    // Returns whether the block is recorded whole.
    bool enterBlock(std::uint64_t number);
    void enterThread(unsigned thread) { now_.thread = static_cast<std::uint16_t>(thread); }
    void leaveThread() { settleWrite(); }

    void access(const Buffer& buffer, const Access& access, Deed deed);
    void hostAccess(const Buffer& buffer, const Access& made);
    void step(Deed deed, const void* site, double value = 0, const char* variable = nullptr);
    void point(const void* site, const char* variable, const volatile void* target);
    void passBarrier(std::span<const void* const> sites);
    void passWarpCall(const WarpCall& call);

    // From the profiler's replay of a warp.
    void startTurn() { ++turn_; }
    void setTurn(std::uint32_t event) { trace_.events[event].turn = turn_; }

    const Trace& finish();

private:
    struct Room {
        std::size_t forWholeBlocks, forTheRest;
    };

    bool makeRoom(bool isEssential);
    Event& add(Deed deed, const void* site, std::uint8_t flags = 0);
    std::uint16_t numberOf(const Buffer& buffer);
    void settleWrite();
    void keepContents(std::uint16_t buffer);

    Trace trace_;
    Room room_{};
    std::size_t roomForContents_;
    std::set<std::pair<std::uint64_t, std::uint64_t>> chosen_;  // a launch and a block of it
    Profiler* profiler_ = nullptr;
    TracedLaunch* launch_ = nullptr;  // null if the running one is left out
    Event now_{.launch = Event::kHost};
    bool isWhole_ = true;
    std::uint32_t turn_ = 0;
    std::map<std::uint32_t, std::uint16_t> intervals_;  // of each block
    std::set<std::uint16_t> touched_;
    std::set<const std::byte*> strays_;
    std::vector<std::size_t> unsettled_;  // writes whose values are not yet in memory
    std::map<std::pair<const std::byte*, std::size_t>, std::uint16_t> bufferNumbers_;
    std::unordered_map<const void*, std::uint16_t> siteNumbers_;
    std::unordered_map<const char*, std::uint16_t> variableNumbers_;
};

// Null unless SIM_TRACE names a file.
inline Tracer* tracer = nullptr;

// NaN if the type is not that of a number.
double numberAt(const volatile void* address, Element type);

}  // namespace sim
