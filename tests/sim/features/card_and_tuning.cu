#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include "support.cuh"

void showCard() {
    cudaDeviceProp card = {};
    int device = -1, least = 1, greatest = 1, known = 0;
    cudaChooseDevice(&device, &card);
    cudaGetDeviceProperties(&card, device);
    printf("%d.%d %d %d %zu %d %d\n", card.major, card.minor, card.multiProcessorCount,
           card.maxThreadsPerMultiProcessor, card.reservedSharedMemPerBlock, card.maxTexture2D[1],
           card.cooperativeLaunch);
    for (int number = cudaDevAttrMaxThreadsPerBlock; number <= cudaDevAttrClockRate; ++number) {
        int value = 0;
        cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(number), device);
        printf("%d ", value);
    }
    for (int code = 0; code < 1000; ++code) {
        known += strncmp(cudaGetErrorName(static_cast<cudaError_t>(code)), "cuda", 4) == 0;
    }
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    printf("\n%d errors, priorities from %d to %d\n", known, least, greatest);
    SHOW_STATUS(cudaErrorCooperativeLaunchTooLarge);
    SHOW_STATUS(cudaDeviceGetAttribute(&known, cudaDevAttrMax, device));
}

void tune() {
    size_t stack = 0, heap = 0;
    unsigned flags = 0;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20);
    cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync);
    cudaDeviceSetCacheConfig(cudaFuncCachePreferL1);
    cudaDeviceGetLimit(&stack, cudaLimitStackSize);
    cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
    cudaGetDeviceFlags(&flags);
    cudaDeviceGetCacheConfig(&cache);
    printf("%zu %zu %u %d\n", stack, heap, flags, cache);
    SHOW_STATUS(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    SHOW_STATUS(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4));
}

void advise() {
    const Array<char> managed(4096);
    char* unmanaged = nullptr;
    cudaMalloc(&unmanaged, 4096);
    const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    SHOW_STATUS(cudaMemAdvise(managed, 4096, cudaMemAdviseSetReadMostly, gpu));
    SHOW_STATUS(cudaMemPrefetchAsync(managed, 4096, gpu, 0));
    SHOW_STATUS(cudaMemPrefetchAsync(managed, 1 << 24, gpu, 0));
    SHOW_STATUS(cudaMemPrefetchAsync(unmanaged, 4096, gpu, 0));
    cudaFree(unmanaged);
}

int main() {
    SHOW_STATUS(cudaProfilerStart());
    nvtxRangePush("everything");
    showCard();
    tune();
    advise();
    nvtxRangePop();
    SHOW_STATUS(cudaProfilerStop());
}
