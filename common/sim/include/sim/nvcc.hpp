// What simcc reads after cuda_runtime.h, to tell device code from host code.
#pragma once

#ifdef __CUDACC__
// It passes through the preprocessor unchanged, as __device__ does.
#undef __host__
#define __host__ __host__
#endif

namespace cuda_sim {

bool isKernelRunning();

// Chooses the branch of __CUDA_ARCH__ in a __host__ __device__ function: see compiler/arch.hpp.
constexpr bool inKernel() { return !__builtin_is_constant_evaluated() && isKernelRunning(); }

}  // namespace cuda_sim
