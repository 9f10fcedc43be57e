// Work runs at once here, in the order in which it is issued. The timeline remembers what a GPU
// promises instead: which work comes before which, and what the host has waited for.
#pragma once

#include <driver_types.h>

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "runtime/history.hpp"
#include "runtime/source_lines.hpp"

namespace sim {

// A launch, a copy, a memset or a library's call.
struct Work {
    std::uint64_t number;  // from 1, in the order of issue
    const char* name;
    SourceLine where;  // of a launch; for the rest, the checks fill it in if they may need it

    // Set by the checks: the ticks that its visits have, and an address near a kernel's code.
    Tick firstTick = 0;
    Tick lastTick = 0;
    const void* code = nullptr;
};

// A point in time, as the number of the last finished work in each stream: a vector clock.
class Moment {
public:
    std::uint64_t in(std::size_t stream) const {
        return stream < finished_.size() ? finished_[stream] : 0;
    }
    void set(std::size_t stream, std::uint64_t work);
    void follow(const Moment& other);
    bool follows(const Moment& other) const;

    double ms = 0;  // since the program's start, when its times are estimated

private:
    std::vector<std::uint64_t> finished_;
};

// The parts of a card that can work at the same time.
enum class Engine : std::uint8_t { kernels, toDevice, toHost };

class Timeline {
public:
    // ---- Streams

    cudaStream_t createStream(unsigned flags, int priority);
    void destroyStream(cudaStream_t stream);
    // Reports a handle that is no stream, and gives the default stream in its place.
    cudaStream_t validated(cudaStream_t stream) { return indexOf(stream) != 0 ? stream : nullptr; }
    unsigned flagsOf(cudaStream_t stream) { return streams_[indexOf(stream)].flags; }
    int priorityOf(cudaStream_t stream) { return streams_[indexOf(stream)].priority; }
    // Whether the program has created none, so that all work is in one order.
    bool hasOneStream() const { return streams_.size() == 1; }

    void add(cudaStream_t stream, const char* name, SourceLine where = {});
    void addLaunch(cudaStream_t stream, const char* kernel, SourceLine where);
    // When work that is put into the stream now could start.
    Moment& reach(cudaStream_t stream);

    // ---- The host

    void waitFor(const Moment& moment, double finishedAtMs);
    void waitFor(cudaStream_t stream) { waitFor(reach(stream), deviceMs()); }
    void waitForAll();
    const Moment& host() const { return host_; }
    bool isIdle() const { return unfinished_ == 0; }

    // ---- For the checks

    Work& latest() { return streams_[latestStream_].unfinished.back(); }
    const Moment& startOfLatest() const { return streams_[latestStream_].moment; }
    // The first tick of all the work that may still be running at `moment`, if there is any.
    std::optional<Tick> firstTickOfRivals(const Moment& moment) const;
    // The work that has this tick, if it may still be running at `moment`.
    const Work* rivalWith(Tick tick, const Moment& moment) const;
    void forgetTicks();

    // ---- Clocks

    // When the device finishes the work issued so far.
    double deviceMs() const;
    bool timeWasRead = false;  // from a clock or from events
    // Call it when the user's code reads a clock. Returns the time if it is not the real one.
    std::optional<double> readHostClock();
    void freeze(double launchMs, double warmUpMs);

    // ---- Estimated time

    // The latest work takes `ms` in its stream, and keeps its engine from other work for
    // `engineMs`.
    void spend(Engine engine, double ms, double engineMs);
    bool isLatestQueued() const { return startOfLatest().ms > host_.ms; }
    void holdHost() { host_.ms = startOfLatest().ms; }
    // Between CUDA calls the host takes as long as it really does.
    void startHostWork();
    void stopHostWork();
    // The short spells of that, which the device's times leave out so that they repeat exactly.
    double briefHostMs() const { return briefHostMs_; }

    // ---- A kernel's printf, which shows when the host next waits for the device

    void print(const std::string& text);
    bool hasOutput() const { return !output_.empty(); }
    void flushOutput();

private:
    struct Stream {
        unsigned flags = 0;
        int priority = 0;
        bool exists = true;
        Moment moment;                // at the end of its last work
        std::deque<Work> unfinished;  // as far as the host knows
    };

    struct Frozen {
        double launchMs;
        double warmUpMs;
        double hostMs = 0;
        double deviceMs = 0;
    };

    std::size_t indexOf(cudaStream_t stream);

    std::deque<Stream> streams_{1};  // the first is the default stream
    std::size_t latestStream_ = 0;
    Moment host_;
    std::uint64_t issued_ = 0;
    std::size_t unfinished_ = 0;

    Moment endOfLastLaunch_;
    const char* lastKernel_ = "";
    std::optional<bool> launchedSinceClockRead_;
    std::optional<Frozen> frozen_;
    std::array<double, 3> enginesFreeAt_{};
    double briefHostMs_ = 0;
    std::string output_;
};

}  // namespace sim
