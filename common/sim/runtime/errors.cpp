#include "runtime/errors.hpp"

#include <cuda_runtime_api.h>

#include <utility>

namespace sim {
namespace {

thread_local cudaError_t lastError = cudaSuccess;
cudaError_t hiddenFault = cudaSuccess;
cudaError_t revealedFault = cudaSuccess;

struct ErrorText {
    const char* name;
    const char* text;
};

ErrorText textOf(cudaError_t error) {
    switch (error) {
#define CUDA_SIM_ERROR(name, code, text) \
    case name:                           \
        return {#name, text};
#include <sim/error_table.hpp>
#undef CUDA_SIM_ERROR
    }
    return {"unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t fail(cudaError_t error) { return lastError = error; }

void faultDevice(cudaError_t error) {
    if (hiddenFault == cudaSuccess) hiddenFault = error;
}

void revealDeviceFault() { revealedFault = hiddenFault; }

cudaError_t deviceFault() {
    return revealedFault == cudaSuccess ? cudaSuccess : fail(revealedFault);
}

void clearErrors() { lastError = hiddenFault = revealedFault = cudaSuccess; }

}  // namespace sim

cudaError_t cudaGetLastError() { return std::exchange(sim::lastError, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return sim::lastError; }
const char* cudaGetErrorName(cudaError_t error) { return sim::textOf(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return sim::textOf(error).text; }
