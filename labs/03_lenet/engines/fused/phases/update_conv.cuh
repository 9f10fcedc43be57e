// Updates one tile of the convolutions' parameters. Its gradient is the sum of those that the
// blocks left, and the teams of update_dense.cuh take those blocks in turn.
#pragma once

#include "engines/fused/phases/update_dense.cuh"

namespace lab::lenet::fused {

constexpr int kConvParameters = sizeof(ConvParameters) / sizeof(float);
constexpr int kConvTile = 4 * kTeamSize;
constexpr int kLoadsInFlight = 10;  // for each thread, to overlap their trips to the L2 cache

template <int Threads>
__device__ __forceinline__ void updateConvTile(const TrainingJob& job, int step, int blocks,
                                               int tile, GridBarrier& barrier,
                                               UpdateMemory<Threads>& memory) {
    constexpr int kTeams = UpdateMemory<Threads>::kTeams;
    const int index = tile * kConvTile + threadInBlock();
    const bool inTile = threadInBlock() < kConvTile && index < kConvParameters;
    const PendingUpdate update(job, step, inTile ? index : PendingUpdate::kNone);

    const int team = threadInBlock() / kTeamSize;
    const int cell = threadInBlock() % kTeamSize * 4;
    barrier.wait();  // the blocks' gradients are written
    if (team < kTeams && tile * kConvTile + cell < kConvParameters) {
        const float* gradients =
            reinterpret_cast<float*>(job.convGradients) + tile * kConvTile + cell;
        float sums[4] = {};
        for (int first = team; first < blocks; first += kTeams * kLoadsInFlight) {
            float quads[kLoadsInFlight][4] = {};
#pragma unroll
            for (int i = 0; i < kLoadsInFlight; ++i) {
                const int block = first + i * kTeams;
                if (block < blocks) loadQuads(quads[i], gradients + block * kConvParameters);
            }
#pragma unroll
            for (const auto& quad : quads) addScaled(sums, quad, 1);
        }
        storeQuad(&memory.parts[team][cell], sums);
    }
    __syncthreads();  // every team's part is written

    if (inTile) update.apply(job, memory.total(threadInBlock()));
}

}  // namespace lab::lenet::fused
