// Reads a trial's trace: which thread wrote each cell of a result, and from which input cells.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/model.hpp"
#include "sim/include/sim/trace.hpp"

namespace lab::check {

using sim::Event;

// As the simulator wrote it. docs/simulator.md lists the fields.
struct Trace {
    struct Line {
        std::string file;
        int line = 0;
    };
    struct Buffer {
        std::string name;
        std::size_t size = 0;
        bool isShared = false;
    };
    struct Launch {
        std::uint64_t number = 0;
        std::string kernel;
        Line where;
        std::array<unsigned, 3> grid = {}, block = {};
        std::map<int, std::string> parameters;  // that point to the start of a buffer
        std::vector<std::string> numbers;       // the other arguments, as "width = 7"
        std::string indexRemark;
        bool ignoresAnIndex = false;

        double threads() const;
        // The size of the smallest job whose grid, rounded up, is this one.
        double leastJob() const;
    };

    std::vector<Event> events;
    std::vector<Launch> launches;
    std::vector<Buffer> buffers;
    std::vector<Line> lines;
    bool hasAllWrites = false;
};

// A thread's last write to one cell of a result, or to one place outside it.
struct Write {
    std::int64_t cell;
    std::size_t event;
    std::uint64_t thread;  // tells threads apart
    bool isOutside;
    bool isPartial;  // another thread reads the value, and then writes the cell again
};

class Flow {
public:
    Flow() = default;  // nothing is known
    Flow(const Trial& trial, Trace trace);

    const Trace& trace() const { return trace_; }
    const Event& eventOf(const Write& write) const { return trace_.events[write.event]; }
    // Null for the host.
    const Trace::Launch* launchOf(const Write& write) const;
    // What the kernel of that launch calls the matrix, if it is given the matrix itself.
    std::optional<std::string> nameIn(const Trace::Launch* launch, int matrix) const;

    // In the order in which they were made.
    const std::vector<Write>& writesTo(int matrix) const;

    // False only if it is certain that no thread went to this place outside a matrix.
    bool mayHaveStrayedTo(const Place& place) const {
        return !trace_.hasAllWrites || strays_.contains(place);
    }

    // The input cells that the thread read since its write before, in order. A read of shared
    // memory, or of anything else that a thread wrote, stands for what went into that.
    std::optional<std::vector<Place>> sourcesOf(const Write& write) const;
    // Whether any of those came by way of a value that another thread wrote.
    bool buildsOnOthers(const Write& write) const;
    // The sources of all that the thread has read so far: nothing else can have gone into the
    // value.
    std::vector<Place> allSourcesOf(const Write& write) const;

private:
    static constexpr std::uint32_t kNone = UINT32_MAX;

    struct Thread {
        std::vector<std::uint32_t> reads;
        std::size_t firstUnspent = 0;
    };
    struct Link {
        std::uint32_t writer = kNone;  // of what a read found
        bool isPassedOn = false;       // the read was only to copy the value somewhere else
        bool wasRead = false;          // of a write
        std::uint32_t copyOf = kNone;  // for such a write, that read
        std::uint32_t thread = 0, begin = 0, end = 0;  // for any other, some of its thread's reads
    };

    void link();
    void linkWrite(std::uint32_t index, std::uint32_t thread);
    std::optional<Place> originOf(const Event& read) const;
    bool gather(std::size_t write, bool all, std::vector<Place>& found) const;

    Trace trace_;
    std::vector<int> matrixOf_;  // each buffer, or -1
    std::vector<Role> roles_;
    std::map<float, Place> inputsByValue_;
    std::map<int, std::vector<Write>> writes_;
    std::set<Place> strays_;
    std::vector<Thread> threads_;
    std::vector<Link> links_;  // one for each event
    bool usesShuffles_ = false;
};

}  // namespace lab::check
