// CUDA's error state.
#pragma once

#include <driver_types.h>

namespace sim {

// Keeps the error for cudaGetLastError(), and returns it.
cudaError_t fail(cudaError_t error);

// Gives a call's result through the caller's pointer.
template <typename Value>
cudaError_t answer(Value* result, Value value) {
    if (result == nullptr) return fail(cudaErrorInvalidValue);
    *result = value;
    return cudaSuccess;
}

// A kernel did what stops a GPU. Calls return the error from the next synchronisation on. Unlike a
// GPU's they go on working, so that a program which ignores errors shows all of its faults.
void faultDevice(cudaError_t error);
void revealDeviceFault();

// What a call returns when it has nothing of its own to report.
cudaError_t deviceFault();

void clearErrors();

}  // namespace sim
