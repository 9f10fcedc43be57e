// What `./lab debug` needs in order to stop in one thread among millions, at one moment of its run.
//
// A moment is a launch, a write, a wait or a new finding, and a run numbers them the same way each
// time. A first run logs some of them. In the next, gdb sets its wishes in `simDebugState` and
// keeps a single breakpoint, on simDebugPause(). tools/lenet_labs/debugging has that other half.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

#include "runtime/buffer.hpp"
#include "runtime/launch.hpp"

namespace sim {

class Debugger {
public:
    enum class Event : std::int64_t {
        ready,  // the user's code is loaded, and has not run
        moment,
        launchStarts,
        launchEnds,
        threadStarts,
        threadResumes,
        threadWaits,
        threadEnds,
        stuck,  // a limit on time has passed
    };

    // Its block and thread are numbers, counted x first. The host has the launch -1.
    struct Thread {
        std::int64_t launch = -1, block = 0, thread = 0;
        auto operator<=>(const Thread&) const = default;  // NOLINT(modernize-use-nullptr)
    };

    // debugging/simulator.py has the same fields, in the same order.
    struct State {
        std::int64_t wantedMoment = 0;
        Thread wanted;  // it pauses as this launch starts and ends, and this thread comes and goes
        Event event{};
        Thread running;
        Thread newest;  // threads start in order, so those after this one are still to come
    };

    // `setting` is SIM_DEBUG: "gdb", or "LAUNCH BLOCK THREAD FILE" to log that thread's steps.
    explicit Debugger(const std::string& setting);

    void startLaunch(const Launch& launch);
    void finishLaunch();
    void enterThread(unsigned thread);
    void leaveThread(bool finished);
    void write(const Buffer& buffer, const void* address);
    // Returns its number.
    std::int64_t passMoment();

    // Under gdb a limit on time only pauses the program, so that an endless loop can be stepped.
    bool isUnderGdb() const { return log_ == nullptr; }
    static void pause(Event event);

private:
    void passStep(std::int64_t element);

    std::FILE* log_ = nullptr;
    std::int64_t now_ = 0;
};

// Null in an ordinary run.
inline Debugger* debugger = nullptr;

}  // namespace sim
