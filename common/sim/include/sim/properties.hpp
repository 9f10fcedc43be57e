// What cudaGetDeviceProperties tells of the simulated card. The values are an NVIDIA H100's.
#pragma once

#include <stddef.h>

// Older books use what CUDA 13 no longer has. Here it works, and each use gets a warning.
#define CUDA_SIM_REMOVED(replacement) [[deprecated("CUDA 13 removed this: use " replacement)]]

namespace cuda_sim {
constexpr int kClockKilohertz = 1980000;
constexpr int kMemoryClockKilohertz = 2619000;
}  // namespace cuda_sim

struct CUuuid_st {
    char bytes[16];
};
using cudaUUID_t = CUuuid_st;

struct cudaDeviceProp {
    // ---- Which card it is
    char name[256] = "CPU simulator";
    cudaUUID_t uuid = {};
    char luid[8] = {};
    unsigned luidDeviceNodeMask = 0;
    int major = 9;
    int minor = 0;
    int pciBusID = 0;
    int pciDeviceID = 6;
    int pciDomainID = 0;
    unsigned gpuPciDeviceID = 0x233010de;
    unsigned gpuPciSubsystemID = 0x16c110de;
    int integrated = 0;
    int isMultiGpuBoard = 0;
    int multiGpuBoardGroupID = 0;
    int deviceNumaConfig = 0;
    int deviceNumaId = -1;
    int hostNumaId = 0;

    // ---- Threads
    int warpSize = 32;
    int maxThreadsPerBlock = 1024;
    int maxThreadsDim[3] = {1024, 1024, 64};
    int maxGridSize[3] = {2147483647, 65535, 65535};
    int multiProcessorCount = 132;
    int maxThreadsPerMultiProcessor = 2048;
    int maxBlocksPerMultiProcessor = 32;
    int regsPerBlock = 65536;
    int regsPerMultiprocessor = 65536;

    // ---- Memory
    size_t totalGlobalMem = 0;  // cudaGetDeviceProperties gives the simulator's setting
    size_t totalConstMem = 65536;
    size_t sharedMemPerBlock = 49152;
    size_t sharedMemPerBlockOptin = 232448;
    size_t sharedMemPerMultiprocessor = 233472;
    size_t reservedSharedMemPerBlock = 1024;
    size_t memPitch = 2147483647;
    int memoryBusWidth = 5120;
    int l2CacheSize = 52428800;
    int persistingL2CacheMaxSize = 32768000;
    int accessPolicyMaxWindowSize = 134217728;

    // ---- Features
    int canMapHostMemory = 1;
    int concurrentKernels = 1;
    int ECCEnabled = 1;
    int tccDriver = 0;
    int asyncEngineCount = 3;
    int unifiedAddressing = 1;
    int streamPrioritiesSupported = 1;
    int globalL1CacheSupported = 1;
    int localL1CacheSupported = 1;
    int managedMemory = 1;
    int hostNativeAtomicSupported = 0;
    int pageableMemoryAccess = 0;
    int concurrentManagedAccess = 1;
    int computePreemptionSupported = 1;
    int canUseHostPointerForRegisteredMem = 1;
    int cooperativeLaunch = 1;
    int pageableMemoryAccessUsesHostPageTables = 0;
    int directManagedMemAccessFromHost = 0;
    int hostRegisterSupported = 1;
    int sparseCudaArraySupported = 1;
    int hostRegisterReadOnlySupported = 1;
    int timelineSemaphoreInteropSupported = 1;
    int memoryPoolsSupported = 1;
    int gpuDirectRDMASupported = 1;
    unsigned gpuDirectRDMAFlushWritesOptions = 1;
    int gpuDirectRDMAWritesOrdering = 100;
    unsigned memoryPoolSupportedHandleTypes = 9;
    int deferredMappingCudaArraySupported = 1;
    int ipcEventSupported = 1;
    int clusterLaunch = 0;  // an H100 has 1, but clusters are not simulated
    int unifiedFunctionPointers = 1;
    int mpsEnabled = 0;
    int hostNumaMultinodeIpcSupported = 0;

    // ---- Textures and surfaces
    size_t textureAlignment = 512;
    size_t texturePitchAlignment = 32;
    int maxTexture1D = 131072;
    int maxTexture1DMipmap = 32768;
    int maxTexture2D[2] = {131072, 65536};
    int maxTexture2DMipmap[2] = {32768, 32768};
    int maxTexture2DLinear[3] = {131072, 65000, 2097120};
    int maxTexture2DGather[2] = {32768, 32768};
    int maxTexture3D[3] = {16384, 16384, 16384};
    int maxTexture3DAlt[3] = {8192, 8192, 32768};
    int maxTextureCubemap = 32768;
    int maxTexture1DLayered[2] = {32768, 2048};
    int maxTexture2DLayered[3] = {32768, 32768, 2048};
    int maxTextureCubemapLayered[2] = {32768, 2046};
    int maxSurface1D = 32768;
    int maxSurface2D[2] = {131072, 65536};
    int maxSurface3D[3] = {16384, 16384, 16384};
    int maxSurface1DLayered[2] = {32768, 2048};
    int maxSurface2DLayered[3] = {32768, 32768, 2048};
    int maxSurfaceCubemap = 32768;
    int maxSurfaceCubemapLayered[2] = {32768, 2046};
    size_t surfaceAlignment = 512;

    // ---- Removed. These are static, so that making or copying the structure is no use of them.
    CUDA_SIM_REMOVED("cudaDeviceGetAttribute with cudaDevAttrClockRate")
    static constexpr int clockRate = cuda_sim::kClockKilohertz;
    CUDA_SIM_REMOVED("cudaDeviceGetAttribute with cudaDevAttrMemoryClockRate")
    static constexpr int memoryClockRate = cuda_sim::kMemoryClockKilohertz;
    CUDA_SIM_REMOVED("cudaDeviceGetAttribute with cudaDevAttrComputeMode")
    static constexpr int computeMode = 0;
    CUDA_SIM_REMOVED("cudaDeviceGetAttribute with cudaDevAttrKernelExecTimeout")
    static constexpr int kernelExecTimeoutEnabled = 0;
    CUDA_SIM_REMOVED("cudaDeviceGetAttribute with cudaDevAttrMaxTexture1DLinearWidth")
    static constexpr int maxTexture1DLinear = 268435456;
    CUDA_SIM_REMOVED("cudaDeviceGetAttribute with cudaDevAttrSingleToDoublePrecisionPerfRatio")
    static constexpr int singleToDoublePrecisionPerfRatio = 2;
    CUDA_SIM_REMOVED("asyncEngineCount") static constexpr int deviceOverlap = 1;
    CUDA_SIM_REMOVED("cooperativeLaunch") static constexpr int cooperativeMultiDeviceLaunch = 0;
};
