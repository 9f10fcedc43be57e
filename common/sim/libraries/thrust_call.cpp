#include <optional>
#include <sim/thrust_call.hpp>

#include "libraries/library_call.hpp"

namespace cuda_sim {
namespace {

thread_local std::optional<sim::LibraryCall> outermostCall;

}  // namespace

// In a kernel, Thrust's algorithms are the thread's own loops, and are checked as those are.
ThrustCall::ThrustCall() : isOutermost_(sim::running == sim::Running::host) {
    if (isOutermost_) outermostCall.emplace("Thrust", nullptr).waitForResult();
}

ThrustCall::~ThrustCall() {
    if (isOutermost_) outermostCall.reset();
}

}  // namespace cuda_sim
