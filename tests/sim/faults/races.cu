#include "cases.cuh"

__global__ void activate(float* data) {
    const int i = threadIdx.x;
    data[i] = tanhf(data[i]);  // flatIndexInSquareBlock: error race shared-update
}

CASE(flatIndexInSquareBlock) { activate<<<1, faulty ? dim3(8, 8) : dim3(64)>>>(Floats(64)); }

__global__ void total(const float* input, float* sum, bool faulty) {
    if (faulty) {
        *sum += input[blockIdx.x];  // sumAcrossBlocks: error race shared-update
    } else {
        atomicAdd(sum, input[blockIdx.x]);
    }
}

CASE(sumAcrossBlocks) { total<<<8, 1>>>(Floats(8), Floats(1), faulty); }

__global__ void writeChannels(float* maps, int stride) {
    maps[blockIdx.x * stride + threadIdx.x] = blockIdx.x;  // noChannelOffset: error race same-cell
}

CASE(noChannelOffset) { writeChannels<<<6, 16>>>(Floats(96), faulty ? 0 : 16); }

__global__ void clear(float* data) {
    data[threadIdx.x] = 0;  // sameValue: warning race same-value
}

CASE(sameValue) { clear<<<faulty ? 4 : 1, 32>>>(Floats(32)); }

__global__ void shiftLeft(const float* input, float* output) {
    const float next = input[blockIdx.x + 1];
    output[blockIdx.x] = next;  // inPlaceAcrossBlocks: error race across-blocks
}

CASE(inPlaceAcrossBlocks) {
    const Floats input(9), output(8);
    shiftLeft<<<8, 1>>>(input, faulty ? input : output);
}

__global__ void reverse(float* data, bool faulty) {
    __shared__ float tile[64];
    tile[threadIdx.x] = data[threadIdx.x];  // missingBarrier: error race missing-barrier
    if (!faulty) __syncthreads();
    data[threadIdx.x] = tile[63 - threadIdx.x];  // missingBarrier: error race missing-barrier
}

CASE(missingBarrier) { reverse<<<1, 64>>>(Floats(64), faulty); }

// Every tile holds the same values, so only the order of accesses shows the fault.
__global__ void sumTiles(float* output, bool faulty) {
    __shared__ float tile[64];
    float sum = 0;
    for (int step = 0; step < 2; ++step) {
        tile[threadIdx.x] = 1;  // tileReusedTooSoon: error race missing-barrier
        __syncthreads();
        sum += tile[63 - threadIdx.x];  // tileReusedTooSoon: error race missing-barrier
        if (!faulty) __syncthreads();
    }
    output[threadIdx.x] = sum;
}

CASE(tileReusedTooSoon) { sumTiles<<<1, 64>>>(Floats(64), faulty); }

__global__ void passAlong(float* output, bool faulty) {
    __shared__ float cells[32];
    cells[threadIdx.x] = threadIdx.x;
    if (!faulty) __syncwarp();
    output[threadIdx.x] = cells[threadIdx.x / 2];  // trustsTheWarp: error race missing-barrier
}

CASE(trustsTheWarp) { passAlong<<<1, 32>>>(Floats(32), faulty); }

__global__ void normalise(float* data, float* sum, bool faulty) {
    atomicAdd(sum, data[threadIdx.x]);  // readsPartialSum: error race missing-barrier
    if (!faulty) __syncthreads();
    data[threadIdx.x] /= *sum;  // readsPartialSum: error race missing-barrier
}

CASE(readsPartialSum) { normalise<<<1, 10>>>(Floats(10), Floats(1), faulty); }

__global__ void writePixels(unsigned char* pixels, int threadsAPixel) {
    pixels[threadIdx.x / threadsAPixel] = threadIdx.x;  // neighbouringBytes: error race same-cell
}

CASE(neighbouringBytes) {
    unsigned char* pixels;
    cudaMalloc(&pixels, 64);
    writePixels<<<1, 64>>>(pixels, faulty ? 2 : 1);
    cudaFree(pixels);
}

CASE(managedNotAwaited) {
    float* data;
    cudaMallocManaged(&data, 32 * sizeof(float));
    fill<<<1, 32>>>(data, 32);
    if (!faulty) cudaDeviceSynchronize();
    fprintf(stderr, "%g\n", data[0]);  // managedNotAwaited: error race missing-synchronize
    cudaFree(data);
}

__global__ void fillSquare(float* out) {
    out[threadIdx.x * 2 + threadIdx.y] = 1;  // squareIndexInFlatBlock: warning race same-value
}

CASE(squareIndexInFlatBlock) {
    fillSquare<<<faulty ? 2 : 1, faulty ? dim3(2) : dim3(2, 2)>>>(Floats(4));
}

__global__ void foldLastWarp(float* cells, bool waits) {
    if (threadIdx.x >= 32) return;
    for (int gap = 32; gap > 0; gap /= 2) {
        const float sum = cells[threadIdx.x] + cells[threadIdx.x + gap];
        if (waits) __syncwarp();
        cells[threadIdx.x] = sum;  // foldsInOneWarp: error race missing-barrier
        if (waits) __syncwarp();
    }
}

CASE(foldsInOneWarp) { foldLastWarp<<<1, 64>>>(Floats(64), !faulty); }
