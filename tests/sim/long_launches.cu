// A launch that is long enough to run tentatively, and on several cores.
// usage: long_launches EVENT BLOCK     That block does what EVENT names. It prints a digest.
#include <stdio.h>
#include <stdlib.h>

constexpr int kBlocks = 96;
constexpr int kThreads = 64;
constexpr int kCells = kBlocks * kThreads;

// clang-format off
enum Event {
    nothing, overrun, readsEarlierBlock, readsLaterBlock, writesNeighbour, sharesThenWrites,
    writesInput, writesThirdBuffer, skipsBarrier, prints, addsAtomically, writesOneByte, crashes,
};
// clang-format on

__global__ void work(int* input, int* output, int* third, Event event, int chosen) {
    __shared__ int tile[kThreads];
    const int own = blockIdx.x * kThreads + threadIdx.x;
    const bool happens = blockIdx.x == chosen && threadIdx.x == 5;
    int sum = output[own];
    // Several blocks read the last cell, and the chosen one writes it after its barrier.
    if (event == sharesThenWrites && blockIdx.x >= chosen) sum += output[kCells];
    for (int k = 0; k < 300; ++k) sum += input[(own + 7 * k) % kCells];
    tile[threadIdx.x] = sum;
    if (event != skipsBarrier || blockIdx.x != chosen) __syncthreads();
    sum += tile[kThreads - 1 - threadIdx.x];

    if (event == addsAtomically && blockIdx.x >= chosen) sum += atomicAdd(third, 1);
    if (event == prints && blockIdx.x >= chosen && threadIdx.x == 0) printf("%d\n", blockIdx.x);
    if (happens) {
        if (event == overrun) sum += input[kCells];
        if (event == readsEarlierBlock) sum += output[own - kThreads];
        if (event == readsLaterBlock) sum += output[own + kThreads];
        if (event == writesNeighbour) output[own + kThreads] = 1;
        if (event == sharesThenWrites) output[kCells] = 1;
        if (event == writesInput) input[own] = 1;
        if (event == writesThirdBuffer) *third = sum;
        if (event == writesOneByte) *reinterpret_cast<char*>(&output[kCells]) = 1;
        if (event == crashes) sum /= chosen - static_cast<int>(blockIdx.x);
    }
    output[own] = sum;
}

int main(int /*count*/, char** arguments) {
    int* cells[3];
    for (int*& buffer : cells) {
        cudaMallocManaged(&buffer, (kCells + (&buffer != cells)) * sizeof(int));
        for (int i = 0; i < kCells + (&buffer != cells); ++i) buffer[i] = i % 13;
    }
    work<<<kBlocks, kThreads>>>(cells[0], cells[1], cells[2], Event(atoi(arguments[1])),
                                atoi(arguments[2]));
    cudaDeviceSynchronize();
    unsigned digest = 0;
    for (int* buffer : cells) {
        for (int i = 0; i < kCells; ++i) digest = 31 * digest + buffer[i];
        cudaFree(buffer);
    }
    printf("%u\n", digest);
}
