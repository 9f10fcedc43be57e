#include "runtime/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>

#include "runtime/context.hpp"
#include "runtime/debugger.hpp"
#include "runtime/errors.hpp"
#include "runtime/findings.hpp"
#include "runtime/observer.hpp"

namespace sim {
namespace {

constexpr std::size_t kOutputBufferBytes = 1 << 20;

// A handle is this plus the stream's index. CUDA keeps the smallest ones for its default streams.
constexpr std::uintptr_t kFirstHandle = 0x5700000;

constexpr double kBriefMs = 1;

thread_local double hostWorkStart = 0;

// Unlike the wall clock, it stands still while other programs have the processor.
double threadMs() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e6;
}

}  // namespace

void Moment::set(std::size_t stream, std::uint64_t work) {
    finished_.resize(std::max(finished_.size(), stream + 1));
    finished_[stream] = work;
}

void Moment::follow(const Moment& other) {
    ms = std::max(ms, other.ms);
    for (std::size_t stream = 0; stream < other.finished_.size(); ++stream) {
        if (other.in(stream) > in(stream)) set(stream, other.in(stream));
    }
}

bool Moment::follows(const Moment& other) const {
    for (std::size_t stream = 0; stream < other.finished_.size(); ++stream) {
        if (other.in(stream) > in(stream)) return false;
    }
    return true;
}

// ---- Streams

cudaStream_t Timeline::createStream(unsigned flags, int priority) {
    auto place = std::ranges::find_if(
        streams_, [](const Stream& old) { return !old.exists && old.unfinished.empty(); });
    if (place == streams_.end()) place = streams_.emplace(place);
    *place = {.flags = flags, .priority = priority};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<cudaStream_t>(kFirstHandle + (place - streams_.begin()));
}

void Timeline::destroyStream(cudaStream_t stream) {
    if (const std::size_t index = indexOf(stream); index != 0) streams_[index].exists = false;
}

std::size_t Timeline::indexOf(cudaStream_t stream) {
    if (stream == nullptr || stream == cudaStreamLegacy) return 0;
    if (stream == cudaStreamPerThread) {
        thread_local CUstream_st* const own = createStream(cudaStreamDefault, 0);
        stream = own;
    }
    const std::size_t index = reinterpret_cast<std::uintptr_t>(stream) - kFirstHandle;
    if (index < streams_.size() && streams_[index].exists) return index;
    report({.kind = Kind::useAfterFree,
            .reason = Reason::badStream,
            .message = "this stream was never created, or has been destroyed"});
    fail(cudaErrorInvalidResourceHandle);
    return 0;
}

// The default stream waits for the others, and they wait for it, unless they are non-blocking.
Moment& Timeline::reach(cudaStream_t stream) {
    const std::size_t index = indexOf(stream);
    const auto isBlocking = [](const Stream& any) {
        return (any.flags & cudaStreamNonBlocking) == 0;
    };
    Stream& own = streams_[index];
    own.moment.follow(host_);
    if (isBlocking(own)) own.moment.follow(streams_[0].moment);
    for (std::size_t other = 1; index == 0 && other < streams_.size(); ++other) {
        if (isBlocking(streams_[other])) own.moment.follow(streams_[other].moment);
    }
    latestStream_ = index;
    return own.moment;
}

void Timeline::add(cudaStream_t stream, const char* name, SourceLine where) {
    Moment& moment = reach(stream);
    moment.set(latestStream_, ++issued_);
    if (!checking) return;
    std::deque<Work>& unfinished = streams_[latestStream_].unfinished;
    const Tick before = unfinished.empty() ? 0 : unfinished.back().lastTick;
    unfinished.push_back({issued_, name, std::move(where), before + 1, before});
    ++unfinished_;
}

void Timeline::addLaunch(cudaStream_t stream, const char* kernel, SourceLine where) {
    if (frozen_) {
        frozen_->deviceMs = deviceMs() + frozen_->launchMs + std::exchange(frozen_->warmUpMs, 0);
    }
    add(stream, kernel, std::move(where));
    lastKernel_ = kernel;
    endOfLastLaunch_ = startOfLatest();
    if (launchedSinceClockRead_) launchedSinceClockRead_ = true;
}

// ---- The host

void Timeline::waitFor(const Moment& moment, double finishedAtMs) {
    host_.follow(moment);
    for (std::size_t index = 0; index < streams_.size(); ++index) {
        std::deque<Work>& unfinished = streams_[index].unfinished;
        for (; !unfinished.empty() && unfinished.front().number <= host_.in(index); --unfinished_) {
            unfinished.pop_front();
        }
    }
    if (frozen_) frozen_->hostMs = std::max(frozen_->hostMs, finishedAtMs);
    revealDeviceFault();
    flushOutput();
}

void Timeline::waitForAll() {
    for (const Stream& stream : streams_) host_.follow(stream.moment);
    waitFor(host_, deviceMs());
}

// ---- For the checks. Within a stream, both numbers and ticks rise.

std::optional<Tick> Timeline::firstTickOfRivals(const Moment& moment) const {
    std::optional<Tick> first;
    for (std::size_t index = 0; index < streams_.size(); ++index) {
        const std::deque<Work>& unfinished = streams_[index].unfinished;
        const auto work = std::ranges::upper_bound(unfinished, moment.in(index), {}, &Work::number);
        if (work != unfinished.end()) first = std::min(first.value_or(UINT32_MAX), work->firstTick);
    }
    return first;
}

const Work* Timeline::rivalWith(Tick tick, const Moment& moment) const {
    for (std::size_t index = 0; index < streams_.size(); ++index) {
        const std::deque<Work>& unfinished = streams_[index].unfinished;
        const auto work = std::ranges::lower_bound(unfinished, tick, {}, &Work::lastTick);
        if (work == unfinished.end() || tick < work->firstTick) continue;
        return work->number > moment.in(index) ? &*work : nullptr;
    }
    return nullptr;
}

void Timeline::forgetTicks() {
    for (Stream& stream : streams_) {
        for (Work& work : stream.unfinished) work.firstTick = 1, work.lastTick = 0;
    }
}

// ---- Clocks

double Timeline::deviceMs() const {
    if (frozen_) return frozen_->deviceMs;
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(now).count();
}

std::optional<double> Timeline::readHostClock() {
    timeWasRead = true;
    if (workTimer != nullptr) return host_.ms + briefHostMs_;
    if (launchedSinceClockRead_.value_or(false) && !host_.follows(endOfLastLaunch_)) {
        report(
            {.kind = Kind::unsynchronizedTiming,
             .severity = Severity::warning,
             .reason = Reason::clockBeforeSynchronize,
             .message = fmt::format("the clock is read while {} may still be running", lastKernel_),
             .kernel = lastKernel_});
    }
    launchedSinceClockRead_ = false;
    return frozen_ ? std::optional(frozen_->hostMs) : std::nullopt;
}

void Timeline::freeze(double launchMs, double warmUpMs) {
    frozen_ = Frozen{launchMs, warmUpMs};
    launchedSinceClockRead_.reset();
}

// ---- Estimated time

void Timeline::spend(Engine engine, double ms, double engineMs) {
    double& freeAt = enginesFreeAt_.at(static_cast<std::size_t>(engine));
    double& stream = streams_[latestStream_].moment.ms;
    const double start = std::max(stream, freeAt);
    freeAt = start + engineMs;
    stream = start + ms;
}

void Timeline::startHostWork() { hostWorkStart = threadMs(); }

void Timeline::stopHostWork() {
    const double ms = threadMs() - hostWorkStart;
    (ms < kBriefMs ? briefHostMs_ : host_.ms) += ms;
}

// ---- Output

void Timeline::print(const std::string& text) {
    output_ += text;
    if (output_.size() > kOutputBufferBytes || debugger != nullptr) flushOutput();
}

void Timeline::flushOutput() {
    if (output_.empty()) return;
    std::fwrite(output_.data(), 1, output_.size(), stdout);
    output_.clear();
}

}  // namespace sim
