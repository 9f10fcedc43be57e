// Changes of layout: a matrix transpose, records to planes, and a bit-reversal permutation.
#include "inputs.cuh"

__global__ void transposeNaive(const float* in, float* out, int rows, int columns) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < columns && y < rows) out[x * rows + y] = in[y * columns + x];
}

template <int padding>
__global__ void transposeTiled(const float* in, float* out, int rows, int columns) {
    __shared__ float tile[32][32 + padding];
    int left = blockIdx.x * 32, top = blockIdx.y * 32, lane = threadIdx.x;
    for (int j = threadIdx.y; j < 32; j += blockDim.y)
        if (top + j < rows && left + lane < columns)
            tile[j][lane] = in[(top + j) * columns + left + lane];
    __syncthreads();
    for (int j = threadIdx.y; j < 32; j += blockDim.y)
        if (left + j < columns && top + lane < rows)
            out[(left + j) * rows + top + lane] = tile[lane][j];
}

constexpr int kFields = 12;

__global__ void planesByElement(const short* records, short* planes, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count * kFields) planes[i % kFields * count + i / kFields] = records[i];
}

__global__ void planesByRecord(const short* records, short* planes, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    for (int field = 0; field < kFields; ++field)
        planes[field * count + i] = records[i * kFields + field];
}

constexpr int kBits = 24;

__device__ unsigned reversed(unsigned value, int bits) { return __brev(value) >> (32 - bits); }

__global__ void reverseGather(const float2* in, float2* out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[reversed(i, kBits)];
}

__global__ void reverseScatter(const float2* in, float2* out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[reversed(i, kBits)] = in[i];
}

// The block is the middle of the index; the tile swaps its top and bottom five bits.
__global__ void reverseTiled(const float2* in, float2* out) {
    __shared__ float2 tile[32][33];
    unsigned lane = threadIdx.x, middle = reversed(blockIdx.x, kBits - 10);
    for (unsigned top = threadIdx.y; top < 32; top += blockDim.y)
        tile[reversed(top, 5)][lane] = in[top << (kBits - 5) | blockIdx.x << 5 | lane];
    __syncthreads();
    for (unsigned top = threadIdx.y; top < 32; top += blockDim.y)
        out[top << (kBits - 5) | middle << 5 | lane] = tile[lane][reversed(top, 5)];
}

static void runTranspose() {
    const int rows = 9000, columns = 6100;
    float *in = filled<float>(rows * columns, randomUnit), *out = allocate<float>(rows * columns);
    dim3 tiles(ceilDiv(columns, 32), ceilDiv(rows, 32));
    timed("transpose_9000x6100", "naive_rows", [&] {
        transposeNaive<<<dim3(ceilDiv(columns, 256), rows), 256>>>(in, out, rows, columns);
    });
    timed("transpose_9000x6100", "tile",
          [&] { transposeTiled<0><<<tiles, dim3(32, 32)>>>(in, out, rows, columns); });
    timed("transpose_9000x6100", "padded_tile",
          [&] { transposeTiled<1><<<tiles, dim3(32, 4)>>>(in, out, rows, columns); });
    cudaFree(in);
    cudaFree(out);
}

static void runPlanes() {
    const int count = 650000;
    short* records = filled<short>(count * kFields, [](size_t) { return nextRandom() >> 17; });
    short* planes = allocate<short>(count * kFields);
    timed("deinterleave_12_shorts_650k", "thread_per_element",
          [&] { planesByElement<<<ceilDiv(count * kFields, 256), 256>>>(records, planes, count); });
    timed("deinterleave_12_shorts_650k", "thread_per_record",
          [&] { planesByRecord<<<ceilDiv(count, 192), 192>>>(records, planes, count); });
    cudaFree(records);
    cudaFree(planes);
}

static void runReversal() {
    const int count = 1 << kBits;
    float2* in = filled<float2>(count, [](size_t i) {
        return float2{randomUnit(i), randomUnit(i)};
    });
    float2* out = allocate<float2>(count);
    timed("bit_reversal_16m", "gather", [&] { reverseGather<<<count / 256, 256>>>(in, out); });
    timed("bit_reversal_16m", "scatter", [&] { reverseScatter<<<count / 256, 256>>>(in, out); });
    timed("bit_reversal_16m", "tiled",
          [&] { reverseTiled<<<count / 1024, dim3(32, 8)>>>(in, out); });
    cudaFree(in);
    cudaFree(out);
}

int main() {
    runTranspose();
    runPlanes();
    runReversal();
}
