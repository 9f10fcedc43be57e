// bfloat16: the upper half of a float, with a sign, 8 bits of exponent and 7 after the point.
#pragma once
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

#define CUDA_SIM_ONE __nv_bfloat16
#define CUDA_SIM_TWO __nv_bfloat162
#define CUDA_SIM_RAW __nv_bfloat16_raw
#define CUDA_SIM_NAME(before, after) before##bfloat16##after
#define CUDA_SIM_FORMAT cuda_sim::Format::bfloat16
#include "sim/float16_type.hpp"

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

CUDA_SIM_INLINE nv_bfloat162 __bfloat162bfloat162(nv_bfloat16 both) { return {both, both}; }

template <>
inline constexpr cuda_sim::Element cuda_sim::kElement<nv_bfloat16>{"bfloat16 value",
                                                                   sizeof(nv_bfloat16)};

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
