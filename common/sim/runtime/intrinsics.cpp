// The functions that a kernel calls: barriers, votes, shuffles, atomics, printf and assert.
#include <fmt/format.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/findings.hpp"
#include "runtime/grid.hpp"
#include "runtime/timeline.hpp"

namespace sim {
namespace {

using cuda_sim::Shuffle;

thread_local Running beforeAtomic = Running::host;

Block& runningBlock() {
    if (core == nullptr) refuse("host code called a function that only a kernel may call");
    return core->block;
}

cuda_sim::WarpMeeting exchange(unsigned mask, unsigned long long value, const void* site) {
    const SimulatorScope scope;
    return runningBlock().waitForWarp(mask, value, /*ordersMemory=*/false, site);
}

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

[[noreturn]] void stopThread(cudaError_t error, Reason reason, std::string message,
                             Kind kind = Kind::crash) {
    running = Running::simulator;
    requireOrder();
    if (!checking) fmt::print(stderr, "{}: {}\n", runningLaunch()->kernel.name, message);
    report({.kind = kind, .reason = reason, .message = std::move(message)});
    faultDevice(error);
    runningBlock().abandonThread();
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

[[gnu::flatten]] Votes meetBlock(bool vote) {
    const sim::SimulatorScope scope;
    return sim::runningBlock().waitForBlock(vote, __builtin_return_address(0));
}

bool isCooperative() { return sim::core != nullptr && sim::core->grid->launch.isCooperative; }

void meetGrid() {
    const sim::SimulatorScope scope;
    if (!isCooperative()) {
        sim::stopThread(cudaErrorLaunchFailure, sim::Reason::notCooperative,
                        "the grid waits at a barrier, but the launch is not cooperative",
                        sim::Kind::badLaunch);
    }
    sim::runningBlock().waitForGrid(__builtin_return_address(0));
}

void syncWarp(unsigned mask) {
    const sim::SimulatorScope scope;
    sim::runningBlock().waitForWarp(mask, 0, /*ordersMemory=*/true, __builtin_return_address(0));
}

WarpMeeting meetWarp(unsigned mask, unsigned long long value) {
    return sim::exchange(mask, value, __builtin_return_address(0));
}

unsigned ballot(unsigned mask, bool vote) {
    return sim::lanesThatBrought(sim::exchange(mask, vote, __builtin_return_address(0)), 1);
}

unsigned lanesWithValue(unsigned mask, unsigned long long value) {
    return sim::lanesThatBrought(sim::exchange(mask, value, __builtin_return_address(0)), value);
}

unsigned long long shuffleBits(unsigned mask, unsigned long long bits, Shuffle shuffle, int operand,
                               int width) {
    const WarpMeeting meeting = sim::exchange(mask, bits, __builtin_return_address(0));
    const unsigned source = sim::sourceLane(meeting.lane, shuffle, operand, width) % sim::kWarpSize;
    if ((meeting.lanes >> source & 1U) != 0) return meeting.values[source];
    sim::Observer* observer = sim::core->observer;
    return observer != nullptr
               ? observer->shuffleFromAbsentLane(source, __builtin_return_address(0))
               : 0;
}

void beginAtomic(const volatile void* address, size_t bytes, Atomic kind, Scope scope) {
    sim::beforeAtomic = std::exchange(sim::running, sim::Running::simulator);
    if (sim::core == nullptr) return;
    if (!sim::core->shared.holds(address)) sim::requireOrder();
    if (sim::core->observer == nullptr) return;
    sim::core->observer->beginAtomic(const_cast<const void*>(address), bytes, kind, scope,
                                     __builtin_return_address(0));
}

void endAtomic(bool changed) {
    const sim::Running caller = sim::beforeAtomic;
    if (sim::core != nullptr) {
        if (sim::core->observer != nullptr) sim::core->observer->endAtomic();
        sim::core->block.noteAtomic(changed);
    }
    sim::running = caller;
}

void fence(Scope scope) {
    const sim::SimulatorScope ours;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (sim::core != nullptr && sim::core->observer != nullptr) sim::core->observer->fence(scope);
}

void letOthersRun() {
    const sim::SimulatorScope scope;
    sim::runningBlock().yield();
}

void trap() { sim::stopThread(cudaErrorLaunchFailure, sim::Reason::trap, "__trap() was called"); }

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
        sim::requireCertainty();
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
