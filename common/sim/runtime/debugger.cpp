#include "runtime/debugger.hpp"

#include <fmt/format.h>

#include <sstream>

#include "runtime/core.hpp"
#include "runtime/source_lines.hpp"
#include "runtime/wording.hpp"

// gdb finds these two by their names, since the simulator has no debugging information.
extern "C" {
constinit sim::Debugger::State simDebugState;
[[gnu::noinline]] void simDebugPause() { asm volatile("" : : "r"(&simDebugState) : "memory"); }
}

namespace sim {
namespace {

bool isWantedLaunch() { return simDebugState.running.launch == simDebugState.wanted.launch; }
bool isWantedThread() { return simDebugState.running == simDebugState.wanted; }

}  // namespace

Debugger::Debugger(const std::string& setting) {
    std::setvbuf(stdout, nullptr, _IONBF, 0);  // what it has printed shows at each stop
    if (setting == "gdb") {
        pause(Event::ready);
        return;
    }
    auto& [launch, block, thread] = simDebugState.wanted;
    std::istringstream words(setting);
    std::string file;
    std::getline(words >> launch >> block >> thread >> std::ws, file);
    log_ = std::fopen(file.c_str(), "w");
    if (log_ == nullptr) refuse(fmt::format("SIM_DEBUG names no file to write: '{}'", setting));
}

void Debugger::startLaunch(const Launch& launch) {
    const LaunchRecord& record = launch.record;
    simDebugState.running = {static_cast<std::int64_t>(record.number), -1, -1};
    passMoment();
    if (log_ != nullptr) {
        fmt::print(log_, "launch {} {} {} {} {} {} {} {} {} {} {}\n", now_, record.line,
                   record.number, record.grid.x, record.grid.y, record.grid.z, record.block.x,
                   record.block.y, record.block.z, launch.dynamicSharedBytes, record.kernel);
        std::fflush(log_);
    }
    if (isWantedLaunch()) pause(Event::launchStarts);
}

void Debugger::finishLaunch() {
    const bool wasWanted = isWantedLaunch();
    simDebugState.running = {};
    if (wasWanted) pause(Event::launchEnds);
}

void Debugger::enterThread(unsigned thread) {
    State& state = simDebugState;
    state.running.block = static_cast<std::int64_t>(core->blockNumber.load());
    state.running.thread = thread;
    const bool starts = state.running > state.newest;
    if (starts) state.newest = state.running;
    if (isWantedThread()) pause(starts ? Event::threadStarts : Event::threadResumes);
}

void Debugger::leaveThread(bool finished) {
    if (!finished) passStep(-1);
    if (isWantedThread()) pause(finished ? Event::threadEnds : Event::threadWaits);
}

void Debugger::write(const Buffer& buffer, const void* address) {
    passStep(buffer.offsetOf(address) / static_cast<std::int64_t>(elementBytes(buffer)));
}

// A step is a write, or a wait. The checks can blame one only later, when its thread has moved on.
void Debugger::passStep(std::int64_t element) {
    const SimulatorScope scope;
    passMoment();
    if (log_ == nullptr || !isWantedThread()) return;
    fmt::print(log_, "step {} {} {}\n", now_, lineOf(callingSite()).line, element);
    std::fflush(log_);
}

std::int64_t Debugger::passMoment() {
    if (++now_ == simDebugState.wantedMoment) pause(Event::moment);
    return now_;
}

void Debugger::pause(Event event) {
    simDebugState.event = event;
    simDebugPause();
}

}  // namespace sim
