// A call of cuBLAS, cuRAND or Thrust. On a GPU it would launch kernels. Here the host does the
// work, after telling the checks what those kernels would touch.
#pragma once

#include <cstddef>
#include <sim/inspect.hpp>

#include "runtime/context.hpp"

namespace sim {

class LibraryCall {
public:
    LibraryCall(const char* name, cudaStream_t stream);

    // Each reports a fault at the user's line, and returns whether the memory is safe to touch.
    // Results count as written from then on.
    bool uses(const void* pointer, std::size_t bytes, Use use, const char* parameter) const;
    bool usesOnHost(const void* pointer, std::size_t bytes, const char* parameter) const;

    // The call does not return until its stream has finished.
    void waitForResult() const;

    const char* name() const { return name_; }

private:
    ApiCall call_;
    const char* name_;
    cudaStream_t stream_;
};

}  // namespace sim
