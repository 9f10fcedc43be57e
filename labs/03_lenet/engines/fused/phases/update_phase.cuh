// The second half of a step. The parameters are cut into tiles, and a block finishes one tile's
// gradient over the whole batch and updates it. Each sum has one owner and a fixed order, so there
// are no atomics, and a run repeats bit for bit.
#pragma once

#include <cstddef>

#include "engines/fused/phases/update_conv.cuh"
#include "engines/fused/phases/update_dense.cuh"

namespace lab::lenet::fused {

// The block adds the batch's losses and right answers to the tally.
template <int Threads>
__device__ __forceinline__ void updateTally(const TrainingJob& job, int step,
                                            UpdateMemory<Threads>& memory) {
    const Tally before = threadInBlock() == 0 ? *job.tally : Tally{};
    Outcome sum = {};
    const int batch = batchAt(job, step);
    for (int image = threadInBlock(); image < batch; image += Threads) {
        sum.loss += job.records[image].outcome.loss;
        sum.correct += job.records[image].outcome.correct;
    }
    sum = {sumOverLanes<kWarpSize>(sum.loss), sumOverLanes<kWarpSize>(sum.correct)};
    if (laneInWarp() == 0) memory.outcomes[warpInBlock()] = sum;
    __syncthreads();  // every warp's sum is written

    if (threadInBlock() != 0) return;
    sum = {};
    for (const Outcome& warp : memory.outcomes)
        sum = {sum.loss + warp.loss, sum.correct + warp.correct};
    *job.tally = {before.lossSum + sum.loss, before.correct + sum.correct};
}

// Where each layer's tasks end. There are 132 in all: one each for the multiprocessors of an H100.
constexpr int kFc1End = tileCount(kFeatures, kHidden1);
constexpr int kFc2End = kFc1End + tileCount(kHidden1, kHidden2);
constexpr int kFc3End = kFc2End + tileCount(kHidden2, kClasses);
constexpr int kConvEnd = kFc3End + divideUp(kConvParameters, kConvTile);
constexpr int kUpdateTasks = kConvEnd + 1;

// The first `busyBlocks` blocks have left a gradient of the convolutions.
template <int Threads>
__device__ __forceinline__ void updatePhase(const TrainingJob& job, int step, int busyBlocks,
                                            GridBarrier& barrier, UpdateMemory<Threads>& memory) {
    const Record& record = job.records[0];
    const DenseMatrix fc1{kFeatures, kHidden1, offsetof(Parameters, fc1) / sizeof(float),
                          record.features, record.gradHidden1};
    const DenseMatrix fc2{kHidden1, kHidden2, offsetof(Parameters, fc2) / sizeof(float),
                          record.hidden1, record.gradHidden2};
    const DenseMatrix fc3{kHidden2, kClasses, offsetof(Parameters, fc3) / sizeof(float),
                          record.hidden2, record.gradLogits};

    for (int task = blockIdx.x; task < kUpdateTasks; task += gridDim.x) {
        if (task < kFc3End) {
            const DenseMatrix matrix = task < kFc1End ? fc1 : task < kFc2End ? fc2 : fc3;
            const int tile = task - (task < kFc1End ? 0 : task < kFc2End ? kFc1End : kFc2End);
            updateDenseTile(job, step, matrix, tile, barrier, memory);
        } else if (task < kConvEnd) {
            updateConvTile(job, step, busyBlocks, task - kFc3End, barrier, memory);
        } else {
            barrier.wait();  // the records are written
            updateTally(job, step, memory);
        }
        __syncthreads();  // the parts may be overwritten
    }
}

}  // namespace lab::lenet::fused
