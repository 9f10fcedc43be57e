#include <time.h>

#include <vector>

#include "cases.cuh"

CASE(tooManyThreads) {
    const dim3 block(32, faulty ? 33 : 32);
    fill<<<1, block>>>(nullptr, 0);  // tooManyThreads: error bad-launch too-many-threads
}

CASE(gridRoundedDown) {
    const int blocks = faulty ? 28 / 32 : (28 + 31) / 32;
    fill<<<blocks, 32>>>(Floats(28), 28);  // gridRoundedDown: error bad-launch empty-grid
}

CASE(gridTooTall) {
    const dim3 grid(1, faulty ? 65536 : 65535);
    fill<<<grid, 1>>>(nullptr, 0);  // gridTooTall: error bad-launch grid-too-large
}

CASE(tooMuchShared) {
    const int bytes = faulty ? 49153 : 49152;
    fill<<<1, 1, bytes>>>(nullptr, 0);  // tooMuchShared: error bad-launch too-much-shared-memory
}

CASE(directionReversed) {
    float host[8] = {};
    const auto kind = faulty ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    // directionReversed: error bad-copy wrong-direction
    cudaMemcpy(host, Floats(8), sizeof host, kind);
}

CASE(bothOnDevice) {
    const auto kind = faulty ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
    cudaMemcpy(Floats(8), Floats(8), 32, kind);  // bothOnDevice: warning bad-copy not-host-memory
}

__global__ void square(float* data) {
    // sizeInElements: error uninitialized-read size-in-elements
    const float value = data[threadIdx.x];
    data[threadIdx.x] = value * value;
}

CASE(sizeInElements) {
    const float host[32] = {};
    const Floats device(32, Floats::unwritten);
    // sizeInElements: error bad-copy size-in-elements
    cudaMemcpy(device, host, faulty ? 32 : sizeof host, cudaMemcpyHostToDevice);
    square<<<1, 32>>>(device);
}

CASE(deviceBufferTooSmall) {
    const float host[32] = {};
    // deviceBufferTooSmall: error bad-copy too-large
    cudaMemcpy(Floats(faulty ? 8 : 32), host, sizeof host, cudaMemcpyHostToDevice);
}

CASE(hostBufferTooSmall) {
    float* host = (float*)malloc(faulty ? 120 : 128);
    // hostBufferTooSmall: error bad-copy too-large-for-host
    cudaMemcpy(host, Floats(32), 128, cudaMemcpyDeviceToHost);
    free(host);
}

CASE(hostArrayTooSmall) {
    const float host[25] = {};
    const Floats device(150);
    // hostArrayTooSmall: error bad-copy too-large-for-host
    cudaMemcpy(device, host, (faulty ? 150 : 25) * sizeof(float), cudaMemcpyHostToDevice);
}

CASE(vectorTooSmall) {
    const std::vector<float> host(faulty ? 25 : 32);
    // vectorTooSmall: error bad-copy too-large-for-host
    cudaMemcpy(Floats(32), host.data(), 32 * sizeof(float), cudaMemcpyHostToDevice);
}

CASE(addressOfPointer) {
    const Floats floats(1);
    float* device = floats;
    const float value = 1;
    // addressOfPointer: error bad-copy not-device-memory
    cudaMemcpy(faulty ? (void*)&device : device, &value, sizeof value, cudaMemcpyHostToDevice);
}

__device__ float deviceTable[8];

CASE(copyToDeviceVariable) {
    const float host[8] = {};
    if (!faulty) cudaMemcpyToSymbol(deviceTable, host, sizeof host);
    // copyToDeviceVariable: error bad-copy device-variable
    if (faulty) cudaMemcpy(deviceTable, host, sizeof host, cudaMemcpyHostToDevice);
}

CASE(clockNotAwaited) {
    const Floats data(32);
    const clock_t start = clock();
    fill<<<1, 32>>>(data, 32);
    if (!faulty) cudaDeviceSynchronize();
    // clockNotAwaited: warning unsynchronized-timing clock-before-synchronize
    const clock_t stop = clock();
    fprintf(stderr, "%ld\n", stop - start);
}

CASE(eventNotAwaited) {
    const Floats data(32);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    fill<<<1, 32>>>(data, 32);
    cudaEventRecord(stop);
    if (!faulty) cudaEventSynchronize(stop);
    float milliseconds = 0;
    // eventNotAwaited: warning unsynchronized-timing event-not-awaited
    cudaEventElapsedTime(&milliseconds, start, stop);
}

__global__ void useBothKinds(float* out) {
    __shared__ float fixed[8192];
    extern __shared__ float sized[];
    fixed[0] = sized[0] = 1;
    out[0] = fixed[0] + sized[0];
}

CASE(sharedAddsUp) {
    // sharedAddsUp: error bad-launch too-much-shared-memory
    useBothKinds<<<1, 1, faulty ? 16388 : 16384>>>(Floats(1));
}

CASE(quarterByQuarter) {
    const Floats floats(64);
    float host[64] = {};
    for (int start = 0; start < (faulty ? 16 : 64); start += 16) {
        // quarterByQuarter: warning bad-copy size-in-elements
        cudaMemcpy(floats + start, host + start, 64, cudaMemcpyHostToDevice);
        // quarterByQuarter: warning bad-copy size-in-elements
        cudaMemcpy(host + start, floats + start, 64, cudaMemcpyDeviceToHost);
    }
}
