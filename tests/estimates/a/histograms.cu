// Histograms of bytes, of skewed grades and of wide keys; counts add up from launch to launch.
#include "inputs.cuh"

template <typename Key>
__global__ void countGlobal(const Key* keys, unsigned* counts, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&counts[keys[i]], 1u);
    }
}

__global__ void bytesShared(const unsigned char* keys, unsigned* counts, int n) {
    __shared__ unsigned local[256];
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) local[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&local[keys[i]], 1u);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) atomicAdd(&counts[bin], local[bin]);
}

constexpr int kGrades = 10;

__global__ void gradesPrivate(const int* keys, unsigned* counts, int n) {
    unsigned mine[kGrades] = {};
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        ++mine[keys[i]];
    for (int bin = 0; bin < kGrades; ++bin) {
        unsigned count = mine[bin];
        for (int step = 16; step > 0; step /= 2) count += __shfl_down_sync(0xffffffff, count, step);
        if (threadIdx.x % 32 == 0) atomicAdd(&counts[bin], count);
    }
}

// Each block reads all the keys and counts one bin.
__global__ void gradesBlockPerBin(const int* keys, unsigned* counts, int n) {
    int bin = blockIdx.x;
    unsigned count = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) count += keys[i] == bin;
    atomicAdd(&counts[bin], count);
}

__global__ void countChunks(const int* keys, unsigned* counts, int n, int chunk) {
    int begin = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
    for (int i = begin; i < min(begin + chunk, n); ++i) atomicAdd(&counts[keys[i]], 1u);
}

int main() {
    const int byteCount = 1 << 25, gradeCount = 6'000'000, keyCount = 10'000'000,
              wideBins = 1 << 18;
    auto* bytes = deviceArray<unsigned char>(byteCount, [](unsigned r) { return r >> 16; });
    int* grades = deviceArray<int>(
        gradeCount, [](unsigned r) { return std::max((r >> 12) % kGrades, (r & 4095) % kGrades); });
    int* keys = deviceArray<int>(keyCount, [](unsigned r) { return r >> 6; });
    unsigned* counts = deviceArray<unsigned>(wideBins, [](unsigned) { return 0u; });

    timed("byte_histogram_32m", "global_atomics",
          [&] { countGlobal<<<byteCount / 256, 256>>>(bytes, counts, byteCount); });
    timed("byte_histogram_32m", "shared_one_byte_each",
          [&] { bytesShared<<<byteCount / 1024, 1024>>>(bytes, counts, byteCount); });
    timed("byte_histogram_32m", "shared_grid_stride",
          [&] { bytesShared<<<1000, 256>>>(bytes, counts, byteCount); });

    timed("grade_histogram_6m", "global_atomics",
          [&] { countGlobal<<<(gradeCount + 511) / 512, 512>>>(grades, counts, gradeCount); });
    timed("grade_histogram_6m", "private_counts",
          [&] { gradesPrivate<<<256, 256>>>(grades, counts, gradeCount); });
    timed("grade_histogram_6m", "block_per_bin",
          [&] { gradesBlockPerBin<<<kGrades, 512>>>(grades, counts, gradeCount); });

    timed("wide_histogram_10m", "global_atomics",
          [&] { countGlobal<<<(keyCount + 255) / 256, 256>>>(keys, counts, keyCount); });
    timed("wide_histogram_10m", "chunk_per_thread",
          [&] { countChunks<<<16, 64>>>(keys, counts, keyCount, (keyCount + 1023) / 1024); });

    cudaFree(bytes);
    cudaFree(grades);
    cudaFree(keys);
    cudaFree(counts);
}
