// The state of the process: whether it is checked, its limits, and whose code is running.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <utility>

#include "runtime/card.hpp"

namespace sim {

// The one instance of a type. It is never destroyed, since a program may use CUDA from its own
// static constructors and destructors, and the report comes after those.
template <typename State>
State& the() {
    static auto* const state = new State;
    return *state;
}

// From the environment variables that docs/simulator.md lists. A limit of 0 is no limit.
struct Settings {
    Settings();

    std::size_t deviceBytes;
    std::size_t hostBytes;
    std::uint64_t workLimit;
    std::size_t cores;
    double timeLimit;
    double threadTimeLimit;
    double hostTimeLimit;
    std::string jsonFile;
    std::string follow;
    std::string traceFile;
    std::string traceBlocks;
    std::size_t traceEvents;
    bool traceAlone;
    std::string debug;
    std::string card;
    std::string estimatesFile;
    double sampleWork;
    double affordableWork;
    bool quiet;
    bool terminal;
    bool colour;
};

// Set once a checked or profiled object is loaded: before main(), or in dlopen.
inline bool checking = false;

// The checks look only at what the user's code does. They must be told when ours runs, because the
// linker may give us the user's instrumented copy of a template such as std::vector.
enum class Running : std::uint8_t { host, kernel, simulator };
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Running running = Running::host;

class SimulatorScope {
public:
    SimulatorScope() : caller_(std::exchange(running, Running::simulator)) {}
    ~SimulatorScope() { running = caller_; }
    SimulatorScope(const SimulatorScope&) = delete;
    SimulatorScope& operator=(const SimulatorScope&) = delete;

    Running caller() const { return caller_; }

private:
    Running caller_;
};

// Opens each CUDA call. Host threads take turns at the device, and a kernel has its launch's turn.
class ApiCall : public SimulatorScope {
public:
    ApiCall();
    ~ApiCall();
    ApiCall(const ApiCall&) = delete;
    ApiCall& operator=(const ApiCall&) = delete;

private:
    std::unique_lock<std::recursive_mutex> lock_;
};

// So that the calling thread can report that its own stack has overflowed.
void giveSignalsAStack();

// Ends the process with status 2, for a bad setting or a feature that we lack.
[[noreturn]] void refuse(const std::string& message);

}  // namespace sim
