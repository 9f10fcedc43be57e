#include <cooperative_groups.h>

#include "cases.cuh"

__global__ void passAlong(float* out, bool onlyVotes) {
    __shared__ float cells[32];
    cells[threadIdx.x] = out[threadIdx.x];
    onlyVotes ? (void)__ballot_sync(~0U, 1) : __syncwarp();
    out[threadIdx.x] = cells[31 - threadIdx.x];  // voteAsBarrier: error race missing-barrier
}

CASE(voteAsBarrier) { passAlong<<<1, 32>>>(Floats(32), faulty); }

__global__ void meetFirstLanes(unsigned lanes) {
    if (threadIdx.x < lanes)
        __syncwarp(0xFF);  // maskTooNarrow: error barrier-divergence lane-not-in-mask
}

CASE(maskTooNarrow) { meetFirstLanes<<<1, 32>>>(faulty ? 9 : 8); }

// With 16 lanes, the upper ones read absent lanes too, but nothing of theirs reaches lane 0.
__global__ void sumFirstLanes(float* cells, int lanes, int firstGap) {
    if (threadIdx.x >= lanes) return;
    float sum = cells[threadIdx.x];
    for (int gap = firstGap; gap > 0; gap /= 2)
        // sumsAbsentLanes: error barrier-divergence absent-lane
        sum += __shfl_down_sync(~0U, sum, gap);
    __syncwarp();
    if (threadIdx.x == 0) cells[0] = sum;
}

CASE(sumsAbsentLanes) { sumFirstLanes<<<1, 32>>>(Floats(32), faulty ? 20 : 16, faulty ? 16 : 8); }

__global__ void rotate(float* cells, unsigned blocksThatWait, bool readsFirst) {
    cells[blockIdx.x] = blockIdx.x;
    if (blockIdx.x >= blocksThatWait) return;
    // gridBarrierInPlainLaunch: error bad-launch not-cooperative
    // blockSkipsGridBarrier: error barrier-divergence skipped-barrier
    if (!readsFirst) cooperative_groups::this_grid().sync();
    // noGridBarrier: error race across-blocks
    cells[gridDim.x + blockIdx.x] = cells[blockIdx.x / 2];
}

void rotateTogether(unsigned blocksThatWait, bool readsFirst) {
    const Floats floats(8);
    float* cells = floats;
    void* arguments[] = {&cells, &blocksThatWait, &readsFirst};
    cudaLaunchCooperativeKernel(rotate, 4, 1, arguments);
}

CASE(noGridBarrier) { rotateTogether(4, faulty); }
CASE(blockSkipsGridBarrier) { rotateTogether(faulty ? 3 : 4, false); }

CASE(gridBarrierInPlainLaunch) {
    if (!faulty) return rotateTogether(4, false);
    rotate<<<4, 1>>>(Floats(8), 4, false);
}
