#include "cases.cuh"

__global__ void twice(const float* input, float* output) {
    // neverFilled: error uninitialized-read never-written
    output[threadIdx.x] = 2 * input[threadIdx.x];
}

CASE(neverFilled) {
    twice<<<1, 32>>>(Floats(32, faulty ? Floats::unwritten : Floats::counting), Floats(32));
}

__global__ void negate(float* data, int count) {
    if (threadIdx.x >= count) return;
    // filledFromNothing: error uninitialized-read never-written
    const float value = data[threadIdx.x];
    data[threadIdx.x] = -value;
}

// Both twins copy unwritten memory there and back. Only one computes with it.
CASE(filledFromNothing) {
    float* host = (float*)malloc(32 * sizeof(float));
    for (int i = 0; i < 16; ++i) host[i] = i;
    const Floats data(32, Floats::unwritten);
    cudaMemcpy(data, host, 32 * sizeof(float), cudaMemcpyHostToDevice);
    negate<<<1, 32>>>(data, faulty ? 32 : 16);
    cudaMemcpy(host, data, 32 * sizeof(float), cudaMemcpyDeviceToHost);
    free(host);
}

__global__ void accumulate(float* sums) {
    // sumIntoFreshMemory: error uninitialized-read accumulate-into-unwritten
    sums[threadIdx.x] += 1;
}

CASE(sumIntoFreshMemory) {
    const Floats sums(32, Floats::unwritten);
    if (!faulty) cudaMemset(sums, 0, 32 * sizeof(float));
    accumulate<<<1, 32>>>(sums);
}

__global__ void countUp(float* total) {
    // atomicOnFreshMemory: error uninitialized-read accumulate-into-unwritten
    atomicAdd(total, 1.0F);
}

CASE(atomicOnFreshMemory) {
    countUp<<<2, 32>>>(Floats(1, faulty ? Floats::unwritten : Floats::counting));
}

__global__ void sumTile(float* output, int filled) {
    __shared__ float tile[32];
    if (blockIdx.x == 0 || threadIdx.x < filled) tile[threadIdx.x] = 1;
    __syncthreads();
    output[globalIndex()] = tile[31];  // halfFilledTile: error uninitialized-read never-written
}

CASE(halfFilledTile) { sumTile<<<2, 32>>>(Floats(64), faulty ? 16 : 32); }

__global__ void dot(const float* input, float* output, bool faulty) {
    float sum;
    if (!faulty) sum = 0;
    for (int i = 0; i < 8; ++i) sum += input[i];
    output[0] = sum;  // unsetAccumulator: error uninitialized-read unset-variable
}

CASE(unsetAccumulator) { dot<<<1, 1>>>(Floats(8), Floats(1), faulty); }

CASE(gridCoversOneRow) {
    const Floats matrix(64, Floats::unwritten);
    fill<<<1, faulty ? 8 : 64>>>(matrix, 64);
    float host[64];
    cudaMemcpy(host, matrix, sizeof host, cudaMemcpyDeviceToHost);
    float sum = 0;
    // gridCoversOneRow: error uninitialized-read unwritten-result
    for (float cell : host) sum += cell;
    fprintf(stderr, "%g\n", sum);
}

CASE(printsUnwritten) {
    float cell = 0;
    cudaMemcpy(&cell, Floats(1, faulty ? Floats::unwritten : Floats::counting), sizeof cell,
               cudaMemcpyDeviceToHost);
    fprintf(stderr, "%g\n", cell);  // printsUnwritten: warning uninitialized-read unwritten-result
}

__global__ void readRows(const float* rows, size_t stride, float* out) {
    // widthForPitch: error uninitialized-read bad-pitch
    out[globalIndex()] = rows[blockIdx.x * stride + threadIdx.x];
}

CASE(widthForPitch) {
    float* rows;
    size_t pitch;
    cudaMallocPitch(&rows, &pitch, 10 * sizeof(float), 3);
    cudaMemset2D(rows, pitch, 0, 10 * sizeof(float), 3);
    readRows<<<3, 10>>>(rows, faulty ? 10 : pitch / sizeof(float), Floats(30));
    cudaFree(rows);
}
