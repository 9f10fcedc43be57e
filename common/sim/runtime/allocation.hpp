// Creating and freeing buffers, for cudaMalloc and its kin and for a checked program's malloc.
#pragma once

#include "runtime/buffer.hpp"

namespace sim {

// Unwritten, and with the name that simcc announced. Null when memory is short.
// `site` is the return address of the user's call.
Buffer* createBuffer(std::size_t bytes, Space space, const void* site);
Buffer& createVariable(std::size_t bytes, Space space, const char* name, Element element);
void freeBuffer(Buffer& buffer, const void* site);
void freeAllDeviceBuffers();

// Whether cudaHostRegister has opened this host memory to kernels.
bool isRegistered(const void* address);

// Reports, and returns false, unless `function` may free the pointer. Host memory has `space` host.
bool mayFree(const void* pointer, Space space, const char* function);

}  // namespace sim
