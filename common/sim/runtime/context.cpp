#include "runtime/context.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "runtime/core.hpp"
#include "runtime/timeline.hpp"

namespace sim {
namespace {

constexpr double kMebibyte = 1 << 20;
constexpr double kLargestSetting = 1e13;

std::string text(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

double number(const char* name, double fallback) {
    const std::string value = text(name);
    if (value.empty()) return fallback;
    char* end = nullptr;
    const double parsed = std::strtod(value.c_str(), &end);
    if (*end == '\0' && parsed >= 0 && parsed <= kLargestSetting) return parsed;
    refuse(fmt::format("{} must be a number from 0 to {}, not '{}'", name, kLargestSetting, value));
}

}  // namespace

Settings::Settings()
    : deviceBytes(static_cast<std::size_t>(number("SIM_DEVICE_MEMORY_MB", 4096) * kMebibyte)),
      hostBytes(static_cast<std::size_t>(number("SIM_HOST_MEMORY_MB", 0) * kMebibyte)),
      workLimit(static_cast<std::uint64_t>(number("SIM_WORK_LIMIT", 0))),
      cores(static_cast<std::size_t>(number("SIM_CORES", 0))),
      timeLimit(number("SIM_TIME_LIMIT", 0)),
      threadTimeLimit(number("SIM_THREAD_TIME_LIMIT", 10)),
      hostTimeLimit(number("SIM_HOST_TIME_LIMIT", 0)),
      jsonFile(text("SIM_JSON")),
      follow(text("SIM_FOLLOW")),
      traceFile(text("SIM_TRACE")),
      traceBlocks(text("SIM_TRACE_BLOCKS")),
      traceEvents(static_cast<std::size_t>(number("SIM_TRACE_EVENTS", 240'000))),
      traceAlone(number("SIM_TRACE_ALONE", 0) != 0),
      debug(text("SIM_DEBUG")),
      card(text("SIM_CARD").empty() ? "h100" : text("SIM_CARD")),
      estimatesFile(text("SIM_ESTIMATES")),
      sampleWork(std::max(number("SIM_SAMPLE_WORK", 6e7), 1.0)),
      affordableWork(number("SIM_FINISH_WORK", 3e9)),
      quiet(number("SIM_QUIET", 0) != 0),
      terminal(isatty(STDERR_FILENO) != 0 && text("TERM") != "dumb"),
      colour(terminal && text("NO_COLOR").empty()) {}

ApiCall::ApiCall() {
    if (core == nullptr) lock_ = std::unique_lock(the<std::recursive_mutex>());
    if (workTimer != nullptr && caller() == Running::host) the<Timeline>().stopHostWork();
}

ApiCall::~ApiCall() {
    if (workTimer != nullptr && caller() == Running::host) the<Timeline>().startHostWork();
}

void giveSignalsAStack() {
    constexpr std::size_t kBytes = 256 << 10;
    const stack_t stack{.ss_sp = new std::byte[kBytes], .ss_flags = 0, .ss_size = kBytes};
    sigaltstack(&stack, nullptr);
}

void refuse(const std::string& message) {
    std::fflush(nullptr);
    fmt::print(stderr, "simulator: {}\n", message);
    std::_Exit(2);
}

}  // namespace sim
