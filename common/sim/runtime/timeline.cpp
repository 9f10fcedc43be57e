#include "runtime/timeline.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <memory>

#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/findings.hpp"

struct CUstream_st {};

struct CUevent_st {
    bool timed = true;
    bool recorded = false;
    sim::Timeline::Ticket ticket = 0;
    double milliseconds = 0;
};

namespace sim {
namespace {

constexpr std::size_t kOutputBufferBytes = 1 << 20;

struct Events : std::map<cudaEvent_t, std::unique_ptr<CUevent_st>> {};

bool exists(cudaEvent_t event) { return the<Events>().contains(event); }

cudaError_t refuseEvent() {
    report({.kind = Kind::unsynchronizedTiming,
            .severity = Severity::warning,
            .reason = Reason::badEvent,
            .message = "this event was never created, or never recorded"});
    return fail(cudaErrorInvalidResourceHandle);
}

}  // namespace

Timeline::Ticket Timeline::addLaunch(const char* kernel) {
    if (frozen_) {
        frozen_->deviceMs = deviceMs() + frozen_->launchMs + std::exchange(frozen_->warmUpMs, 0);
    }
    lastKernel_ = kernel;
    return lastLaunch_ = ++issued_;
}

void Timeline::waitFor(Ticket ticket, double finishedAtMs) {
    awaited_ = std::max(awaited_, ticket);
    if (frozen_) frozen_->hostMs = std::max(frozen_->hostMs, finishedAtMs);
    revealDeviceFault();
    flushOutput();
}

double Timeline::deviceMs() const {
    if (frozen_) return frozen_->deviceMs;
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(now).count();
}

std::optional<double> Timeline::readHostClock() {
    const bool timesALaunch = issuedAtClockRead_ && lastLaunch_ > *issuedAtClockRead_;
    if (timesALaunch && isPending(lastLaunch_)) {
        report(
            {.kind = Kind::unsynchronizedTiming,
             .severity = Severity::warning,
             .reason = Reason::clockBeforeSynchronize,
             .message = fmt::format("the clock is read while {} may still be running", lastKernel_),
             .kernel = lastKernel_});
    }
    issuedAtClockRead_ = issued_;
    return frozen_ ? std::optional(frozen_->hostMs) : std::nullopt;
}

void Timeline::freeze(double launchMs, double warmUpMs) {
    frozen_ = Frozen{launchMs, warmUpMs};
    issuedAtClockRead_.reset();
}

void Timeline::print(const std::string& text) {
    output_ += text;
    if (output_.size() > kOutputBufferBytes) flushOutput();
}

void Timeline::flushOutput() {
    if (output_.empty()) return;
    std::fwrite(output_.data(), 1, output_.size(), stdout);
    output_.clear();
}

}  // namespace sim

using sim::the;
using sim::Timeline;

cudaError_t cudaDeviceSynchronize() {
    const sim::ApiCall call;
    the<Timeline>().waitForAll();
    return sim::deviceFault();
}

// ---- Streams

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    const sim::ApiCall call;
    *stream = &the<CUstream_st>();
    return sim::deviceFault();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
    return cudaStreamCreate(stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) { return sim::deviceFault(); }
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaDeviceSynchronize(); }
cudaError_t cudaStreamQuery(cudaStream_t /*stream*/) { return cudaDeviceSynchronize(); }

cudaError_t cudaStreamWaitEvent(cudaStream_t /*stream*/, cudaEvent_t event, unsigned /*flags*/) {
    const sim::ApiCall call;
    return sim::exists(event) ? sim::deviceFault() : sim::refuseEvent();
}

// ---- Events

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
    const sim::ApiCall call;
    auto created = std::make_unique<CUevent_st>();
    created->timed = (flags & cudaEventDisableTiming) == 0;
    *event = created.get();
    the<sim::Events>()[*event] = std::move(created);
    return sim::deviceFault();
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return cudaEventCreate(event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    const sim::ApiCall call;
    return the<sim::Events>().erase(event) == 1 ? sim::deviceFault() : sim::refuseEvent();
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
    const sim::ApiCall call;
    if (!sim::exists(event)) return sim::refuseEvent();
    event->recorded = true;
    event->ticket = the<Timeline>().latest();
    event->milliseconds = the<Timeline>().deviceMs();
    return sim::deviceFault();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    const sim::ApiCall call;
    if (!sim::exists(event)) return sim::refuseEvent();
    the<Timeline>().waitFor(event->ticket, event->milliseconds);
    return sim::deviceFault();
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    const sim::ApiCall call;
    for (cudaEvent_t event : {start, stop}) {
        if (!sim::exists(event) || !event->recorded || !event->timed) return sim::refuseEvent();
    }
    if (the<Timeline>().isPending(std::max(start->ticket, stop->ticket))) {
        sim::report({.kind = sim::Kind::unsynchronizedTiming,
                     .severity = sim::Severity::warning,
                     .reason = sim::Reason::eventNotAwaited,
                     .message = "the time is asked for before the device has reached the event"});
        return cudaErrorNotReady;
    }
    *milliseconds = static_cast<float>(stop->milliseconds - start->milliseconds);
    return sim::deviceFault();
}
