// Fits the real Thrust to the simulator. simcc includes this first in a file that uses Thrust.
//
// Thrust runs on its serial back end. That one alone could not tell the device from the host, so
// the device takes the name of the OpenMP back end, and none of its code. Its memory comes from
// cudaMalloc, and each piece of its work is a ThrustCall.
#pragma once

#include "../cuda_runtime.h"
#include "thrust_call.hpp"

// Thrust must not take the compiler for nvcc.
#pragma push_macro("__CUDACC__")
#pragma push_macro("__NVCC__")
#undef __CUDACC__
#undef __NVCC__
#define CCCL_DISABLE_FP16_SUPPORT  // which needs the inner parts of NVIDIA's cuda_fp16.h

#undef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_OMP
#include <thrust/detail/config.h>
#undef _CCCL_HAS_CTK  // nor our headers for the CUDA Toolkit's
#define _CCCL_HAS_CTK() 0
#undef __THRUST_DEVICE_SYSTEM_ROOT
#define __THRUST_DEVICE_SYSTEM_ROOT __THRUST_HOST_SYSTEM_ROOT

#include <thrust/system/omp/detail/execution_policy.h>
#if __has_include(<thrust/system/omp/detail/par.h>)
#include <thrust/system/omp/detail/par.h>
#endif

// ---- Work

THRUST_NAMESPACE_BEGIN

// thrust::cuda::par.on(stream). Each call waits for the device, so its stream changes nothing.
namespace cuda {
struct OnAnyStream : omp::execution_policy<OnAnyStream> {
    OnAnyStream on(cudaStream_t /*stream*/) const { return {}; }
};
inline constexpr OnAnyStream par{};
inline constexpr OnAnyStream par_nosync{};
}  // namespace cuda

// Thrust calls derived_cast on the way into each algorithm, and for each element that the host asks
// for. A default argument lives until the end of the calling statement.
namespace detail {
#define CUDA_SIM_ON_DEVICE(Policy)                                   \
    inline Policy& derived_cast(execution_policy_base<Policy>& base, \
                                cuda_sim::ThrustCall&& = {}) {       \
        return static_cast<Policy&>(base);                           \
    }
CUDA_SIM_ON_DEVICE(omp::tag)                    // of a device_vector or a device_ptr
CUDA_SIM_ON_DEVICE(system::omp::detail::par_t)  // thrust::device
CUDA_SIM_ON_DEVICE(cuda::OnAnyStream)
#undef CUDA_SIM_ON_DEVICE
}  // namespace detail

// A copy between the host and the device is the device's work.
namespace system::omp::detail {
inline tag& select_system(tag& device, cpp::tag& /*host*/) { return device; }
inline tag& select_system(cpp::tag& /*host*/, tag& device) { return device; }
}  // namespace system::omp::detail

THRUST_NAMESPACE_END

// ---- Memory

#include <thrust/detail/vector_base.h>
#include <thrust/mr/allocator.h>
#include <thrust/mr/fancy_pointer_resource.h>
#include <thrust/system/omp/pointer.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp {
namespace detail {

template <bool kIsManaged>
struct CudaMemory final : mr::memory_resource<> {
    void* do_allocate(size_t bytes, size_t /*alignment*/ = 0) override {
        void* memory = nullptr;
        kIsManaged ? cudaMallocManaged(&memory, bytes) : cudaMalloc(&memory, bytes);
        if (memory == nullptr && bytes != 0) throw std::bad_alloc();
        return memory;
    }
    void do_deallocate(void* memory, size_t /*bytes*/ = 0, size_t /*alignment*/ = 0) override {
        cudaFree(memory);
    }
};

// For device_malloc and device_free.
inline void* malloc(execution_policy<tag>& /*device*/, size_t bytes) {
    return CudaMemory<false>().do_allocate(bytes);
}

template <typename Pointer>
void free(execution_policy<tag>& /*device*/, Pointer memory) {
    cudaFree(raw_pointer_cast(memory));
}

}  // namespace detail

using memory_resource = mr::fancy_pointer_resource<detail::CudaMemory<false>, pointer<void>>;
using universal_memory_resource =
    mr::fancy_pointer_resource<detail::CudaMemory<true>, universal_pointer<void>>;
using universal_host_pinned_memory_resource = universal_memory_resource;

template <typename Value>
using universal_allocator = mr::stateless_resource_allocator<Value, universal_memory_resource>;
template <typename Value>
using universal_host_pinned_allocator = universal_allocator<Value>;
template <typename Value, typename Allocator = universal_allocator<Value>>
using universal_vector = thrust::detail::vector_base<Value, Allocator>;
template <typename Value>
using universal_host_pinned_vector = universal_vector<Value>;

}  // namespace system::omp
THRUST_NAMESPACE_END

// With nvcc, device_vector.h brings these along.
#include <thrust/execution_policy.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/system_error.h>

#pragma pop_macro("__CUDACC__")
#pragma pop_macro("__NVCC__")
