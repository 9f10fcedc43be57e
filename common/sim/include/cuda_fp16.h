// half: a sign, 5 bits of exponent and 10 after the point.
#pragma once
#define __CUDA_FP16_H__

#define CUDA_SIM_ONE __half
#define CUDA_SIM_TWO __half2
#define CUDA_SIM_RAW __half_raw
#define CUDA_SIM_NAME(before, after) before##half##after
#define CUDA_SIM_FORMAT cuda_sim::Format::half
#include "sim/float16_type.hpp"

using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;

CUDA_SIM_INLINE half2 __half2half2(half both) { return {both, both}; }

template <>
inline constexpr cuda_sim::Element cuda_sim::kElement<half>{"half value", sizeof(half)};

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
