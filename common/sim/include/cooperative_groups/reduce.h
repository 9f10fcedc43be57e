// Reductions: each member of a group gets the combined values of all.
#pragma once

#include "scan.h"

namespace cooperative_groups {

template <typename Value, typename Operation>
CUDA_SIM_INLINE Value reduce(const coalesced_group& group, Value value, Operation operation) {
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

template <unsigned Size, typename Value, typename Operation>
CUDA_SIM_INLINE Value reduce(const thread_block_tile<Size>& tile, Value value,
                             Operation operation) {
    if constexpr (Size <= warpSize) {
        for (unsigned bit = Size / 2; bit > 0; bit /= 2) {
            value = operation(value, tile.shfl_xor(value, bit));
        }
        return value;
    } else {
        const Value ofWarp = reduce(tiled_partition<32>(this_thread_block()), value, operation);
        return tile.combine(ofWarp, 0, Size / warpSize, operation);
    }
}

}  // namespace cooperative_groups
