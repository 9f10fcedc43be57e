// The functions that a kernel calls: barriers, votes, shuffles, atomics, printf and assert.
#include <fmt/format.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/findings.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/timeline.hpp"

namespace sim {
namespace {

using cuda_sim::Shuffle;

// After this many atomics in a row that changed nothing, a thread is probably waiting for another.
constexpr unsigned kSpinsBeforeYield = 16;
unsigned spins = 0;
Running beforeAtomic = Running::host;

// A lane whose source would lie outside its group of `width` lanes keeps its own value.
int sourceLane(int lane, Shuffle shuffle, int operand, int width) {
    const int first = lane & ~(width - 1);
    const int end = first + width;
    switch (shuffle) {
        case Shuffle::index: return first + (operand & (width - 1));
        case Shuffle::up: return lane - operand >= first ? lane - operand : lane;
        case Shuffle::down: return lane + operand < end ? lane + operand : lane;
        default: return (lane ^ operand) < end ? lane ^ operand : lane;
    }
}

unsigned lanesThatBrought(const cuda_sim::WarpMeeting& meeting, unsigned long long value) {
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        if (meeting.values[lane] == value) lanes |= 1U << lane;
    }
    return lanes & meeting.lanes;
}

[[noreturn]] void stopThread(cudaError_t error, Reason reason, std::string message) {
    if (!checking) fmt::print(stderr, "{}: {}\n", runningKernel()->name, message);
    report({.kind = Kind::crash, .reason = reason, .message = std::move(message)});
    faultDevice(error);
    abandonThread();
}

std::string formatted(const char* format, std::va_list arguments) {
    char* text = nullptr;
    if (vasprintf(&text, format, arguments) < 0) return "";
    const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
    return text;
}

// What no synchronisation has shown by the end is still worth seeing.
[[gnu::destructor(101)]] void flushAtExit() {
    const SimulatorScope scope;
    the<Timeline>().flushOutput();
}

}  // namespace
}  // namespace sim

namespace cuda_sim {

Votes meetBlock(bool vote) { return sim::waitForBlock(vote, __builtin_return_address(0)); }

WarpMeeting meetWarp(unsigned mask, unsigned long long value) {
    return sim::waitForWarp(mask, value, __builtin_return_address(0));
}

unsigned ballot(unsigned mask, bool vote) {
    return sim::lanesThatBrought(sim::waitForWarp(mask, vote, __builtin_return_address(0)), 1);
}

unsigned lanesWithValue(unsigned mask, unsigned long long value) {
    return sim::lanesThatBrought(sim::waitForWarp(mask, value, __builtin_return_address(0)), value);
}

unsigned long long shuffleBits(unsigned mask, unsigned long long bits, Shuffle shuffle, int operand,
                               int width) {
    const WarpMeeting meeting = sim::waitForWarp(mask, bits, __builtin_return_address(0));
    const unsigned source = sim::sourceLane(meeting.lane, shuffle, operand, width) % sim::kWarpSize;
    return (meeting.lanes >> source & 1U) != 0 ? meeting.values[source] : 0;
}

void beginAtomic(const volatile void* address, size_t bytes, Atomic kind) {
    sim::beforeAtomic = std::exchange(sim::running, sim::Running::simulator);
    if (sim::Observer* observer = sim::runningObserver()) {
        observer->atomic(const_cast<const void*>(address), bytes, kind,
                         __builtin_return_address(0));
    }
}

void endAtomic(bool changed) {
    sim::running = sim::beforeAtomic;
    sim::spins = changed ? 0 : sim::spins + 1;
    if (sim::spins % sim::kSpinsBeforeYield == sim::kSpinsBeforeYield - 1) sim::yieldThread();
}

void fence() {
    const sim::SimulatorScope scope;
    if (sim::Observer* observer = sim::runningObserver()) observer->fence();
}

void letOthersRun() { sim::yieldThread(); }

void trap() {
    sim::running = sim::Running::simulator;
    sim::stopThread(cudaErrorLaunchFailure, sim::Reason::trap, "__trap() was called");
}

}  // namespace cuda_sim

long long clock64() {
    const sim::SimulatorScope scope;
    return static_cast<long long>(sim::the<sim::Timeline>().deviceMs() * sim::kCard.clockRate);
}

// simcc sends the user's calls of printf and __assert_fail to these two.

extern "C" int cudaSimPrintf(const char* format, ...) {
    const sim::SimulatorScope scope;
    std::va_list arguments;
    va_start(arguments, format);
    int result = 0;
    if (scope.caller() == sim::Running::kernel) {
        sim::the<sim::Timeline>().print(sim::formatted(format, arguments));
    } else {
        result = std::vprintf(format, arguments);
    }
    va_end(arguments);
    return result;
}

extern "C" void cudaSimAssertFail(const char* condition, const char* file, unsigned line,
                                  const char* /*function*/) {
    const sim::SimulatorScope scope;
    const std::string message = fmt::format("the assertion `{}` failed", condition);
    if (scope.caller() == sim::Running::kernel)
        sim::stopThread(cudaErrorAssert, sim::Reason::assertion, message);
    fmt::print(stderr, "{}:{}: {}\n", file, line, message);
    std::abort();
}
