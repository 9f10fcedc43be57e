// Makes the accesses that its arguments list, for the property test of the race detector.
// usage: scripted_accesses [BLOCK THREAD PHASE SPACE CELL OPERATION]...
#include <stdio.h>

constexpr int kCells = 4;
constexpr int kPhases = 3;

enum Operation { kRead, kWrite, kAtomic };

struct Step {
    int block, thread, phase, isShared, cell, operation;
};

__global__ void play(const Step* steps, int count, int* global) {
    __shared__ int shared[kCells];
    if (threadIdx.x < kCells) shared[threadIdx.x] = 0;
    for (int phase = 0; phase < kPhases; ++phase) {
        __syncthreads();
        for (int i = 0; i < count; ++i) {
            const Step& step = steps[i];
            if (step.block != blockIdx.x || step.thread != threadIdx.x || step.phase != phase)
                continue;
            int* cell = (step.isShared ? shared : global) + step.cell;
            if (step.operation == kRead) printf("%d\n", *cell);
            if (step.operation == kWrite) *cell = 1000 * (i + 1);  // no two write the same value
            if (step.operation == kAtomic) atomicAdd(cell, 1);
        }
    }
}

int main(int argc, char** argv) {
    int *numbers, *global;
    cudaMallocManaged(&numbers, argc * sizeof(int));
    for (int i = 1; i < argc; ++i) numbers[i - 1] = atoi(argv[i]);
    cudaMalloc(&global, kCells * sizeof(int));
    cudaMemset(global, 0, kCells * sizeof(int));
    for (int launch = 0; launch < 2; ++launch) {
        play<<<3, 40>>>(reinterpret_cast<Step*>(numbers), (argc - 1) / 6, global);
    }
    cudaDeviceReset();
}
