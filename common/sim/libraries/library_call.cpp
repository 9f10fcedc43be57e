#include "libraries/library_call.hpp"

#include <fmt/core.h>

#include "runtime/arena.hpp"
#include "runtime/findings.hpp"
#include "runtime/timeline.hpp"
#include "runtime/wording.hpp"

namespace sim {

LibraryCall::LibraryCall(const char* name, cudaStream_t stream) : name_(name), stream_(stream) {
    the<Timeline>().addLaunch(name);
}

bool LibraryCall::uses(const void* pointer, std::size_t bytes, Use use,
                       const char* parameter) const {
    if (!requireDeviceBuffer(pointer, bytes, use, parameter)) return false;
    if (bytes != 0 && use != Use::read) arena.find(pointer)->busyUntil = the<Timeline>().latest();
    return true;
}

bool LibraryCall::usesOnHost(const void* pointer, std::size_t bytes, const char* parameter) const {
    const Buffer* buffer = arena.find(pointer);
    if (buffer == nullptr) return true;
    const std::string subject = fmt::format("`{}` of {}", parameter, name_);
    if (!buffer->hostCanUse()) {
        report({.kind = Kind::devicePointerOnHost,
                .reason = Reason::deviceMemory,
                .message = subject + " must be host memory, but is " + describe(*buffer)},
               buffer);
        return false;
    }
    if (buffer->holds(pointer, bytes)) return true;
    report({.kind = Kind::outOfBounds,
            .reason = Reason::tooLargeForHost,
            .message = subject + " does not fit in " + describe(*buffer)},
           buffer);
    return false;
}

void LibraryCall::waitForResult() const { cudaStreamSynchronize(stream_); }

}  // namespace sim
