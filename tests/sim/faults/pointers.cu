#include "cases.cuh"

__global__ void copyOne(const float* input, float* output) {
    // heapPointerInKernel: error host-pointer-in-kernel host-memory
    // stackPointerInKernel: error host-pointer-in-kernel host-memory
    // globalArrayInKernel: error host-pointer-in-kernel host-memory
    // nullPointerInKernel: error host-pointer-in-kernel null-pointer
    // freedInKernel: error use-after-free freed
    output[0] = input[0];
}

CASE(heapPointerInKernel) {
    float* host = (float*)calloc(4, sizeof(float));
    copyOne<<<1, 1>>>(faulty ? host : Floats(4), Floats(1));
    free(host);
}

CASE(stackPointerInKernel) {
    float host[4] = {};
    copyOne<<<1, 1>>>(faulty ? host : (float*)Floats(4), Floats(1));
}

float globalArray[4];

CASE(globalArrayInKernel) {
    copyOne<<<1, 1>>>(faulty ? globalArray : (float*)Floats(4), Floats(1));
}

CASE(nullPointerInKernel) { copyOne<<<1, 1>>>(faulty ? nullptr : (float*)Floats(4), Floats(1)); }

CASE(freedInKernel) {
    float* data;
    cudaMalloc(&data, sizeof(float));
    cudaMemset(data, 0, sizeof(float));
    const Floats output(1);
    if (faulty) cudaFree(data);
    copyOne<<<1, 1>>>(data, output);
    if (!faulty) cudaFree(data);
}

__global__ void clearRows(float** rows) {
    rows[0][threadIdx.x] = 0;  // hostRowsInKernel: error host-pointer-in-kernel host-memory
}

CASE(hostRowsInKernel) {
    const Floats deviceRow(4);
    float* hostRow = new float[4];
    float* row = faulty ? hostRow : deviceRow;
    float** rows;
    cudaMalloc(&rows, sizeof row);
    cudaMemcpy(rows, &row, sizeof row, cudaMemcpyHostToDevice);
    clearRows<<<1, 4>>>(rows);
    cudaFree(rows);
    delete[] hostRow;
}

__global__ void setByReference(float& cell) {
    cell = 1;  // referenceToHost: error host-pointer-in-kernel host-memory
}

CASE(referenceToHost) {
    float host = 0;
    const Floats device(1);
    setByReference<<<1, 1>>>(faulty ? host : *device);
}

CASE(devicePointerOnHost) {
    const Floats device(4);
    float host[4] = {};
    float* matrix = faulty ? (float*)device : host;
    matrix[2] = 1;  // devicePointerOnHost: error device-pointer-on-host device-memory
}

CASE(devicePointerInLibrary) {
    const Floats device(4);
    float host[4];
    float* matrix = faulty ? (float*)device : host;
    memset(matrix, 0, 16);  // devicePointerInLibrary: error device-pointer-on-host device-memory
}

CASE(freeOfDeviceMemory) {
    float* data;
    cudaMalloc(&data, 16);
    if (faulty) free(data);  // freeOfDeviceMemory: error device-pointer-on-host wrong-free
    cudaFree(data);
}

CASE(freedTwice) {
    float* data;
    cudaMalloc(&data, 16);
    cudaFree(data);
    if (!faulty) data = nullptr;
    cudaFree(data);  // freedTwice: error use-after-free double-free
}

CASE(neverFreed) {
    float* data;
    cudaMalloc(&data, 16);  // neverFreed: warning leak never-freed
    if (!faulty) cudaFree(data);
}

__global__ void poke(float* cell) {
    // pointerFromNumber: error host-pointer-in-kernel wild-pointer
    *cell = 1;
}

CASE(pointerFromNumber) {
    const Floats floats(1);
    poke<<<1, 1>>>(faulty ? reinterpret_cast<float*>(0x50000000) : floats);
}

CASE(pointerInDeviceStructure) {
    struct Bag {
        float* items;
    } onHost{}, *onDevice;
    cudaMalloc(&onDevice, sizeof(Bag));
    Bag* bag = faulty ? onDevice : &onHost;
    // pointerInDeviceStructure: error device-pointer-on-host device-memory
    cudaMalloc(&bag->items, 40);
    cudaFree(onHost.items);
    cudaFree(onDevice);
}

__constant__ float fixedTaps[4];
__device__ float changingTaps[4];

__global__ void setTaps(bool fixed) {
    float* taps = fixed ? fixedTaps : changingTaps;
    taps[threadIdx.x] = 1;  // writesConstant: error crash invalid-address
}

CASE(writesConstant) { setTaps<<<1, 4>>>(faulty); }
