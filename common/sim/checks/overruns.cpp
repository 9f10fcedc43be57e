#include "checks/overruns.hpp"

#include <algorithm>
#include <sim/threads.hpp>

namespace sim {
namespace {

bool isInLastBlocks() {
    const auto isLast = [](unsigned index, unsigned blocks, unsigned threads) {
        return index + 1 == blocks && blocks * threads > 1;
    };
    return isLast(blockIdx.x, gridDim.x, blockDim.x) || isLast(blockIdx.y, gridDim.y, blockDim.y) ||
           isLast(blockIdx.z, gridDim.z, blockDim.z);
}

bool isFirst(uint3 index) { return index.x == 0 && index.y == 0 && index.z == 0; }

}  // namespace

void Overruns::note(const Buffer& buffer, const Access& access, Finding& finding) {
    if (buffer.space == Space::shared) return;
    if (std::ranges::count(findings_, &finding) == 0) findings_.push_back(&finding);

    const std::size_t ownOffset = (blockIdx.x * blockDim.x + threadIdx.x) * access.bytes;
    const bool isOwnCell = access.isWrite || ownOffset == buffer.bytes;
    if (access.address == buffer.data + buffer.bytes && isOwnCell) startsAtTheEnd_ = true;

    const bool isFirstThread = isFirst(blockIdx) && isFirst(threadIdx);
    if (isFirstThread || !isInLastBlocks() || access.address < buffer.data) onlyAtTheEdge_ = false;
}

void Overruns::explain() const {
    if (!startsAtTheEnd_ || !onlyAtTheEdge_) return;
    for (Finding* finding : findings_) finding->explain(Reason::surplusThreads);
}

}  // namespace sim
