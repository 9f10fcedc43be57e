// Scans: each member of a group gets the combined values of the members before it. An inclusive
// scan takes in its own value too.
#pragma once

#include "../sim/groups/operations.hpp"

namespace cooperative_groups {

template <typename Value, typename Operation = plus<Value>>
CUDA_SIM_INLINE Value inclusive_scan(const details::LaneGroup& group, Value value,
                                     Operation operation = {}) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const Value earlier = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance) value = operation(earlier, value);
    }
    return value;
}

template <typename Value, typename Operation = plus<Value>>
CUDA_SIM_INLINE Value exclusive_scan(const details::LaneGroup& group, Value value,
                                     Operation operation = {}) {
    const Value earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? Value{} : earlier;
}

template <unsigned Size, typename Value, typename Operation = plus<Value>>
CUDA_SIM_INLINE Value inclusive_scan(const details::TileOfWarps<Size>& tile, Value value,
                                     Operation operation = {}) {
    const unsigned warp = tile.thread_rank() / warpSize;
    const Value inWarp = inclusive_scan(tiled_partition<32>(this_thread_block()), value, operation);
    const Value earlierWarps = tile.combine(inWarp, warpSize - 1, max(warp, 1U), operation);
    return warp == 0 ? inWarp : operation(earlierWarps, inWarp);
}

template <unsigned Size, typename Value, typename Operation = plus<Value>>
CUDA_SIM_INLINE Value exclusive_scan(const details::TileOfWarps<Size>& tile, Value value,
                                     Operation operation = {}) {
    const auto lanes = tiled_partition<32>(this_thread_block());
    const unsigned warp = tile.thread_rank() / warpSize;
    const Value inclusive = inclusive_scan(tile, value, operation);
    const Value ofLaneBefore = lanes.shfl_up(inclusive, 1);
    const Value ofWarpBefore = tile.combine(inclusive, warpSize - 1, max(warp, 1U),
                                            [](Value /*earlier*/, Value later) { return later; });
    if (lanes.thread_rank() != 0) return ofLaneBefore;
    return warp == 0 ? Value{} : ofWarpBefore;
}

}  // namespace cooperative_groups
