// The rules for the exercises that are given their block.
#pragma once

#include "check/model.hpp"

namespace lab::check {

inline Mistake blockIgnored() {
    return {
        "block-ignored",
        "The launch does not use `block`, the shape that it is given. The lab's sweep over block "
        "shapes would then time the same launch again and again."};
}

// With grid and block swapped, small matrices still come out right.
inline void reviewLaunchOrder(Trial& trial) {
    const std::array block = {static_cast<float>(trial.size("block.x")),
                              static_cast<float>(trial.size("block.y")), 1.0F};
    const auto swapped = [&](const Launch& launch) {
        return launch.grid == block && launch.block != block;
    };
    if (block[0] != block[1] && std::ranges::any_of(trial.launches, swapped))
        trial.blame("launch-arguments-swapped",
                    "The block is given where the grid belongs. The order is <<<grid, block>>>.");
    else if (!trial.launches.empty() &&
             std::ranges::count(trial.launches, block, &Launch::block) == 0)
        trial.warnings.push_back(blockIgnored());
}

}  // namespace lab::check
