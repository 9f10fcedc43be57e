// Serves the requests of one launch's sample, and counts what they cost in each kind of memory.
#pragma once

#include <unordered_map>

#include "estimates/card.hpp"
#include "estimates/occupancy.hpp"
#include "estimates/request.hpp"
#include "estimates/tally.hpp"

namespace sim {

// Who asks, and what else is known of a request.
struct Asker {
    const Buffer& buffer;
    std::size_t line;
    unsigned warp;
    bool dependsOnData;  // its addresses do
    bool isIncrement;    // an atomic that adds 1 to an integer
};

struct Service {
    double cycles;  // before the warp can ask again
    Cycles latency;
};

struct Span {
    Address first = UINTPTR_MAX;
    Address end = 0;
};

class MemorySystem {
public:
    // What it counts goes to `tally`, which is that of the running block.
    MemorySystem(const MeasuredCard& card, Tally& tally);

    void startBlock();
    // All that run beside a block fill the caches as it does.
    void setCompany(double blocksEach, const Occupancy& fit, double multiprocessors);
    void passBarrier();

    Service load(const Request& request, const Asker& asker);
    Service store(const Request& request, const Asker& asker);
    Service atomic(const Request& request, const Asker& asker);
    // What is added when a load that was served turns out to be `width` bytes wide.
    void widen(const Request& request, Address width, const Asker& asker);
    // For words that travel with an earlier request.
    void carryAlong(const Request& request, bool isStore, const Asker& asker);

    // How long the busiest address keeps atomics waiting, in a launch of so many steps in all.
    double hottestAtomicNs(double steps) const;

    std::map<const Buffer*, Span> spans;  // the part of each buffer that the sample touched

private:
    struct CachedLine {
        Address line = 0;
        std::uint32_t block = 0;
        std::uint32_t position = 0;  // of the warp that last used it
        std::uint8_t warp = 0;
        std::uint8_t inL1 = 0;  // these four have a bit for each sector
        std::uint8_t read = 0;
        std::uint8_t written = 0;
        std::uint8_t lost = 0;  // of those read or written, the ones that L2 has dropped since
    };

    struct Queue {
        double steps = 0;
        std::uint32_t blocks = 0;
        std::uint32_t lastBlock = 0;
    };
    using Queues = std::unordered_map<Address, Queue>;

    CachedLine& visit(const TouchedLine& touched, unsigned warp);
    PerLane<TouchedLine> meetGlobal(const Request& request, const Asker& asker, double& passes);
    Service useBanks(const Request& request, const Asker& asker, unsigned passes);
    Service sharedAtomic(const Request& request, const Asker& asker);
    void countWrite(const PerLane<TouchedLine>& lines, const Request& request, const Asker& asker);
    void join(Queue& queue, double steps) const;
    double longest(const Queues& queues, double scale) const;

    const MeasuredCard& card_;
    Tally& tally_;
    std::vector<CachedLine>& lines_;
    std::uint32_t& block_;  // never the same for two blocks of the process

    // A warp's position is the number of lines that it has brought in. What it used at most `reach`
    // lines ago, or another warp at a like position, is still in that cache.
    std::array<std::uint32_t, kMaxThreads / kWarpSize> positions_{};
    double l1Reach_ = 0;
    double l2Reach_ = 0;
    double blocksEach_ = 0;
    std::uint32_t firstOfCompany_ = 0;
    double linesMet_ = 0;
    double linesMetByWarps_ = 0;

    Queues slices_, floatSectors_;
    Queue allAtomics_;
};

}  // namespace sim
