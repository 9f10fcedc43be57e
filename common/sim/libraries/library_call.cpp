#include "libraries/library_call.hpp"

#include <fmt/core.h>

#include "runtime/arena.hpp"
#include "runtime/findings.hpp"
#include "runtime/observer.hpp"
#include "runtime/timeline.hpp"
#include "runtime/wording.hpp"

namespace sim {

LibraryCall::LibraryCall(const char* name, cudaStream_t stream) : name_(name), stream_(stream) {
    the<Timeline>().addLaunch(stream, name, {});
    if (workTimer != nullptr) workTimer->callLibrary(name);
}

bool LibraryCall::uses(const void* pointer, std::size_t bytes, Use use,
                       const char* parameter) const {
    Buffer* buffer = arena.find(pointer);
    const bool isValid = buffer != nullptr && !buffer->freed && buffer->holds(pointer, bytes);
    if (checking && isValid) workChecker->transfer(*buffer, pointer, bytes, use != Use::read);
    return requireDeviceBuffer(pointer, bytes, use, parameter);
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
