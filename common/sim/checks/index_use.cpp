#include "checks/index_use.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <vector>

#include "runtime/wording.hpp"

namespace sim {

bool IndexUse::ignoresAnIndex() const {
    const auto varying = [](dim3 sizes) {
        return (sizes.x > 1 ? 1U : 0U) | (sizes.y > 1 ? 2U : 0U) | (sizes.z > 1 ? 4U : 0U);
    };
    return !isUnknown_ && ((varying(blockDim) & ~thread_) | (varying(gridDim) & ~block_)) != 0;
}

std::string IndexUse::remark() const {
    if (isUnknown_) return "";
    const std::array threads{blockDim.x, blockDim.y, blockDim.z};
    const std::array blocks{gridDim.x, gridDim.y, gridDim.z};
    std::vector<std::string> sentences;
    for (unsigned axis = 0; axis < 3; ++axis) {
        const char letter = "xyz"[axis];
        const bool readsThread = (thread_ >> axis & 1U) != 0;
        const bool readsBlock = (block_ >> axis & 1U) != 0;
        const auto addIfUnread = [&](bool isRead, const char* index, unsigned size) {
            if (isRead || size == 1) return;
            sentences.push_back(
                fmt::format("The kernel never reads {}.{}, which goes from 0 to {}.", index, letter,
                            grouped(size - 1)));
        };
        addIfUnread(readsThread, "threadIdx", threads[axis]);
        addIfUnread(readsBlock, "blockIdx", blocks[axis]);
        // In `blockIdx.y * blockDim.y + threadIdx.y`, it is enough that one of the two varies.
        if (readsThread && threads[axis] == 1 && !(readsBlock && blocks[axis] > 1)) {
            sentences.push_back(fmt::format(
                "The kernel reads threadIdx.{}, which is always 0 in a block of {} x {} x {}.",
                letter, blockDim.x, blockDim.y, blockDim.z));
        }
    }
    return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace sim
