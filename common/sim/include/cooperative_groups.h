// Cooperative groups: sets of threads, from a few lanes to the whole grid, that work together.
//
// The simulator tells barriers apart by where they are called, so whatever waits is inlined.
#pragma once
#define _COOPERATIVE_GROUPS_H_

#include "sim/groups/block_and_grid.hpp"
#include "sim/groups/lanes.hpp"
#include "sim/groups/tiles.hpp"

namespace cooperative_groups {

template <typename Group>
CUDA_SIM_INLINE void sync(const Group& group) {
    group.sync();
}

template <typename Group>
CUDA_SIM_INLINE auto thread_rank(const Group& group) {
    return group.thread_rank();
}

template <typename Group>
CUDA_SIM_INLINE auto group_size(const Group& group) {
    return group.size();
}

template <typename Group, typename Function, typename... Arguments>
CUDA_SIM_INLINE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
    if (group.thread_rank() == 0) function(std::forward<Arguments>(arguments)...);
}

template <typename Group, typename Function, typename... Arguments>
CUDA_SIM_INLINE auto invoke_one_broadcast(const Group& group, Function&& function,
                                          Arguments&&... arguments) {
    std::decay_t<decltype(function(std::forward<Arguments>(arguments)...))> result{};
    if (group.thread_rank() == 0) result = function(std::forward<Arguments>(arguments)...);
    return group.shfl(result, 0);
}

}  // namespace cooperative_groups
