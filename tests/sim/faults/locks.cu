#include "cases.cuh"

__device__ int lock;

__global__ void addUnderLock(float* total, bool fenceFirst, bool fenceLast) {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    if (fenceFirst) __threadfence();
    // lockWithoutFences: error race missing-fence
    // lockWithOneFence: error race missing-fence
    *total += 1;
    if (fenceLast) __threadfence();
    atomicExch(&lock, 0);
}

CASE(lockWithoutFences) { addUnderLock<<<4, 1>>>(Floats(1), !faulty, !faulty); }
CASE(lockWithOneFence) { addUnderLock<<<4, 1>>>(Floats(1), !faulty, true); }

__global__ void storeBesideLock(float* total, bool bypasses) {
    if (threadIdx.x == 40 && bypasses) {
        *total = 2;  // bypassesLock: error race missing-fence
    } else if (threadIdx.x % 40 == 0) {
        while (atomicCAS(&lock, 0, 1) != 0) {
        }
        __threadfence();
        *total = threadIdx.x;
        __threadfence();
        atomicExch(&lock, 0);
    }
}

CASE(bypassesLock) { storeBesideLock<<<1, 64>>>(Floats(1), faulty); }

enum class Fence { device, block, late };
__device__ int flag;

// The first block waits for the last one.
__global__ void passMessage(volatile float* cells, Fence fence) {
    if (blockIdx.x == 2) {
        cells[0] = 5;
        if (fence == Fence::device) __threadfence();
        if (fence == Fence::block) __threadfence_block();
        atomicExch(&flag, 1);
        if (fence == Fence::late) __threadfence();
    } else if (blockIdx.x == 0) {
        while (atomicAdd(&flag, 0) == 0) {
        }
        // fenceForOneBlock: error race missing-fence
        // fenceAfterFlag: error race missing-fence
        cells[1] = cells[0];
    }
}

CASE(fenceForOneBlock) { passMessage<<<3, 1>>>(Floats(2), faulty ? Fence::block : Fence::device); }
CASE(fenceAfterFlag) { passMessage<<<3, 1>>>(Floats(2), faulty ? Fence::late : Fence::device); }

__global__ void countInBlock(float* total) {
    atomicAdd_block(total, 1);  // atomicForOneBlock: error race narrow-scope
}

CASE(atomicForOneBlock) { countInBlock<<<faulty ? 2 : 1, 64>>>(Floats(1)); }

__device__ int best;

__global__ void offer(bool peeks) {
    const int own = globalIndex();
    // peeksAtMaximum: warning race read-beside-atomic
    if (!peeks || own > best) atomicMax(&best, own);
}

CASE(peeksAtMaximum) { offer<<<2, 32>>>(faulty); }
