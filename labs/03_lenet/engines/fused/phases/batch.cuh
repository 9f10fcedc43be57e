// Which images a block takes: a run of them is cut into equal ranges, for as few blocks as need be.
#pragma once

#include "engines/fused/job.hpp"

namespace lab::lenet::fused {

struct Partition {
    int images;
    int perBlock = divideUp(images, gridDim.x);

    __device__ int busyBlocks() const { return divideUp(images, perBlock); }

    // This block's images.
    __device__ int begin() const { return blockIdx.x * perBlock; }
    __device__ int end() const { return min(begin() + perBlock, images); }
};

// The last batch may be short.
__device__ __forceinline__ int batchAt(const TrainingJob& job, int step) {
    return min(job.batch, job.images - step * job.batch);
}

}  // namespace lab::lenet::fused
