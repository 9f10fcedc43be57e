// CUDA on the CPU. simcc includes this header in every .cu file, as nvcc does with its own.
// A .cpp file that includes it gets the host's half.
#pragma once
#define __CUDA_RUNTIME_H__  // helper_cuda.h and its like test for the guards of NVIDIA's headers

#include "cuda_runtime_api.h"
#include "sim/element.hpp"

#define __host__
#define __grid_constant__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifdef __CUDACC__
// These pass through the preprocessor unchanged, for simcc to rewrite.
#define __global__ __global__
#define __device__ __device__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#include "sim/atomics.hpp"
#include "sim/maths.hpp"
#include "sim/rewritten.hpp"
#include "sim/threads.hpp"
#else
#define __global__
#define __device__
#define __launch_bounds__(...)
#endif

namespace cuda_sim {

// A __device__ or __constant__ variable.
struct Symbol {
    void* address;
    size_t bytes;
};

template <typename Variable>
CUDA_SIM_INLINE Symbol symbolOf(const Variable& variable) {
    return {const_cast<void*>(static_cast<const volatile void*>(&variable)), sizeof(Variable)};
}

// `stream` is null for the calls that wait.
cudaError_t copyToSymbol(Symbol symbol, const void* source, size_t bytes, size_t offset,
                         cudaMemcpyKind kind, const cudaStream_t* stream = nullptr);
cudaError_t copyFromSymbol(void* destination, Symbol symbol, size_t bytes, size_t offset,
                           cudaMemcpyKind kind, const cudaStream_t* stream = nullptr);
cudaError_t addressOfSymbol(void** pointer, Symbol symbol);

cudaError_t launchWithArray(const char* file, int line, const void* kernel, dim3 grid, dim3 block,
                            void** arguments, size_t sharedBytes, cudaStream_t stream,
                            bool isCooperative);

template <typename Value>
CUDA_SIM_INLINE void** untyped(Value** pointer) {
    return static_cast<void**>(static_cast<void*>(pointer));
}

}  // namespace cuda_sim

// ---- Allocation without a cast

template <typename Value>
CUDA_SIM_INLINE cudaError_t cudaMalloc(Value** pointer, size_t bytes) {
    return cudaMalloc(cuda_sim::untyped(pointer), bytes);
}

template <typename Value>
CUDA_SIM_INLINE cudaError_t cudaMallocAsync(Value** pointer, size_t bytes, cudaStream_t) {
    return cudaMalloc(cuda_sim::untyped(pointer), bytes);
}

template <typename Value>
CUDA_SIM_INLINE cudaError_t cudaMallocManaged(Value** pointer, size_t bytes,
                                              unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged(cuda_sim::untyped(pointer), bytes, flags);
}

template <typename Value>
CUDA_SIM_INLINE cudaError_t cudaMallocPitch(Value** pointer, size_t* pitch, size_t rowBytes,
                                            size_t rows) {
    return cudaMallocPitch(cuda_sim::untyped(pointer), pitch, rowBytes, rows);
}

template <typename Value>
CUDA_SIM_INLINE cudaError_t cudaMallocHost(Value** pointer, size_t bytes, unsigned /*flags*/ = 0) {
    return cudaMallocHost(cuda_sim::untyped(pointer), bytes);
}

template <typename Value>
CUDA_SIM_INLINE cudaError_t cudaHostAlloc(Value** pointer, size_t bytes, unsigned /*flags*/) {
    return cudaMallocHost(cuda_sim::untyped(pointer), bytes);
}

template <typename Value>
CUDA_SIM_INLINE cudaError_t cudaHostGetDevicePointer(Value** device, void* host, unsigned flags) {
    return cudaHostGetDevicePointer(cuda_sim::untyped(device), host, flags);
}

// ---- __device__ and __constant__ variables

template <typename Variable>
CUDA_SIM_INLINE cudaError_t cudaMemcpyToSymbol(const Variable& symbol, const void* source,
                                               size_t bytes, size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cuda_sim::copyToSymbol(cuda_sim::symbolOf(symbol), source, bytes, offset, kind);
}

template <typename Variable>
CUDA_SIM_INLINE cudaError_t cudaMemcpyToSymbolAsync(const Variable& symbol, const void* source,
                                                    size_t bytes, size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                    cudaStream_t stream = nullptr) {
    return cuda_sim::copyToSymbol(cuda_sim::symbolOf(symbol), source, bytes, offset, kind, &stream);
}

template <typename Variable>
CUDA_SIM_INLINE cudaError_t cudaMemcpyFromSymbolAsync(void* destination, const Variable& symbol,
                                                      size_t bytes, size_t offset = 0,
                                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                      cudaStream_t stream = nullptr) {
    return cuda_sim::copyFromSymbol(destination, cuda_sim::symbolOf(symbol), bytes, offset, kind,
                                    &stream);
}

template <typename Variable>
CUDA_SIM_INLINE cudaError_t cudaMemcpyFromSymbol(void* destination, const Variable& symbol,
                                                 size_t bytes, size_t offset = 0,
                                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cuda_sim::copyFromSymbol(destination, cuda_sim::symbolOf(symbol), bytes, offset, kind);
}

template <typename Variable>
CUDA_SIM_INLINE cudaError_t cudaGetSymbolAddress(void** pointer, const Variable& symbol) {
    return cuda_sim::addressOfSymbol(pointer, cuda_sim::symbolOf(symbol));
}

template <typename Variable>
cudaError_t cudaGetSymbolSize(size_t* bytes, const Variable& /*symbol*/) {
    *bytes = sizeof(Variable);
    return cudaSuccess;
}

// ---- Kernels, without a cast

template <typename Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes = 0, cudaStream_t stream = nullptr,
                             const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return cuda_sim::launchWithArray(file, line, reinterpret_cast<const void*>(kernel), grid, block,
                                     arguments, sharedBytes, stream, /*isCooperative=*/false);
}

template <typename Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t sharedBytes = 0, cudaStream_t stream = nullptr,
                                        const char* file = __builtin_FILE(),
                                        int line = __builtin_LINE()) {
    return cuda_sim::launchWithArray(file, line, reinterpret_cast<const void*>(kernel), grid, block,
                                     arguments, sharedBytes, stream, /*isCooperative=*/true);
}

template <typename Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

template <typename Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* kernel) {
    return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}

template <typename Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel* /*kernel*/, cudaFuncCache) {
    return cudaSuccess;
}

template <typename Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* kernel, int threads,
                                                          size_t sharedBytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks, reinterpret_cast<const void*>(kernel), threads, sharedBytes);
}

template <typename Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel* kernel,
                                               size_t sharedBytes = 0, int threadLimit = 0) {
    return cudaOccupancyMaxPotentialBlockSize(
        blocks, threads, reinterpret_cast<const void*>(kernel), sharedBytes, threadLimit);
}
