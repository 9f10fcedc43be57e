// What reductions and scans combine values with. `less` and `greater` give a value, not a bool.
#pragma once

#include "../../cooperative_groups.h"

namespace cooperative_groups {

#define CUDA_SIM_OPERATION(name, result)                                                   \
    template <typename Value>                                                              \
    struct name {                                                                          \
        CUDA_SIM_INLINE Value operator()(Value left, Value right) const { return result; } \
    };
CUDA_SIM_OPERATION(plus, left + right)
CUDA_SIM_OPERATION(less, right < left ? right : left)
CUDA_SIM_OPERATION(greater, left < right ? right : left)
CUDA_SIM_OPERATION(bit_and, (left & right))
CUDA_SIM_OPERATION(bit_or, left | right)
CUDA_SIM_OPERATION(bit_xor, left ^ right)
#undef CUDA_SIM_OPERATION

}  // namespace cooperative_groups
