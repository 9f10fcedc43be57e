#include <cooperative_groups.h>

#include "support.cuh"

// A thread's variables and its block's shared memory must last across the barriers.
__global__ void smooth(int* cells, int rounds) {
    __shared__ int history[64];
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const int own = grid.thread_rank();
    history[threadIdx.x] = 0;
    for (int round = 0; round < rounds; ++round) {
        const int next = cells[(own + 100) % grid.size()];
        history[threadIdx.x] += next;
        grid.sync();
        cells[own] = (cells[own] + next) % 1000;
        grid.sync();
    }
    cells[own] += history[63 - threadIdx.x];
}

// Each block waits for the next one.
__global__ void handBack(int* values, int* ready) {
    const int own = blockIdx.x;
    if (own + 1 < gridDim.x) {
        while (atomicAdd(&ready[own + 1], 0) == 0) {
        }
        __threadfence();
        values[own] += values[own + 1];
    }
    __threadfence();
    atomicExch(&ready[own], 1);
}

int main() {
    const Array<int> array(5 * 64, 17);
    int* cells = array;
    int rounds = 3;
    void* arguments[] = {&cells, &rounds};
    SHOW_STATUS(cudaLaunchCooperativeKernel((void*)smooth, 5, 64, arguments));
    array.show("smoothed");

    const Array<int> values(6, 4), ready(6);
    handBack<<<6, 1>>>(values, ready);
    values.show("handed back");
}
