// The calls for streams and events. timeline.hpp keeps their order.
#include <cuda_runtime_api.h>

#include <map>
#include <memory>

#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/findings.hpp"
#include "runtime/observer.hpp"
#include "runtime/timeline.hpp"

struct CUevent_st {
    bool timed = true;
    bool recorded = false;
    sim::Moment moment;
    double milliseconds = 0;
    double briefHostMs = 0;
};

namespace sim {
namespace {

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
}  // namespace sim

using sim::the;
using sim::Timeline;

cudaError_t cudaDeviceSynchronize() {
    const sim::ApiCall call;
    the<Timeline>().waitForAll();
    return sim::deviceFault();
}

// ---- Streams

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    const sim::ApiCall call;
    *stream = the<Timeline>().createStream(flags, priority);
    return sim::deviceFault();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    const sim::ApiCall call;
    *flags = the<Timeline>().flagsOf(stream);
    return sim::deviceFault();
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    const sim::ApiCall call;
    *priority = the<Timeline>().priorityOf(stream);
    return sim::deviceFault();
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    const sim::ApiCall call;
    the<Timeline>().destroyStream(stream);
    return sim::deviceFault();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    const sim::ApiCall call;
    the<Timeline>().waitFor(stream);
    return sim::deviceFault();
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    const sim::ApiCall call;
    if (!sim::exists(event)) return sim::refuseEvent();
    the<Timeline>().reach(stream).follow(event->moment);
    return sim::deviceFault();
}

// A callback may tell the rest of the host that the stream is done, so it counts as a wait.

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    const cudaError_t status = cudaStreamSynchronize(stream);
    if (status == cudaSuccess) function(data);
    return status;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
    callback(stream, cudaStreamSynchronize(stream), data);
    return cudaSuccess;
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

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    const sim::ApiCall call;
    if (!sim::exists(event)) return sim::refuseEvent();
    event->recorded = true;
    event->moment = the<Timeline>().reach(stream);
    event->milliseconds = the<Timeline>().deviceMs();
    event->briefHostMs = the<Timeline>().briefHostMs();
    return sim::deviceFault();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    const sim::ApiCall call;
    if (!sim::exists(event)) return sim::refuseEvent();
    the<Timeline>().waitFor(event->moment, event->milliseconds);
    return sim::deviceFault();
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    const sim::ApiCall call;
    the<Timeline>().timeWasRead = true;
    for (cudaEvent_t event : {start, stop}) {
        if (!sim::exists(event) || !event->recorded || !event->timed) return sim::refuseEvent();
    }
    const sim::Moment& host = the<Timeline>().host();
    if (!host.follows(start->moment) || !host.follows(stop->moment)) {
        sim::report({.kind = sim::Kind::unsynchronizedTiming,
                     .severity = sim::Severity::warning,
                     .reason = sim::Reason::eventNotAwaited,
                     .message = "the time is asked for before the device has reached the event"});
        return cudaErrorNotReady;
    }
    double elapsed = stop->milliseconds - start->milliseconds;
    if (sim::workTimer != nullptr) {
        elapsed = stop->moment.ms - start->moment.ms;
        if (elapsed == 0) elapsed = stop->briefHostMs - start->briefHostMs;  // it times the host
    }
    *milliseconds = static_cast<float>(elapsed);
    return sim::deviceFault();
}
