// Histograms, each added to running totals: image levels, sums by sorted key, and pair distances.
#include "inputs.cuh"

__global__ void levelsGlobal(const unsigned char* pixels, unsigned* bins, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) atomicAdd(&bins[pixels[i]], 1u);
}

// Blocks have 256 threads, one for each bin.
__global__ void levelsShared(const unsigned char* pixels, unsigned* bins, int count) {
    __shared__ unsigned local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        atomicAdd(&local[pixels[i]], 1u);
    __syncthreads();
    if (local[threadIdx.x] > 0) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

__global__ void sumsDirect(const int* keys, const float* values, float* sums, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) atomicAdd(&sums[keys[i]], values[i]);
}

// A segmented sum in each warp leaves one atomic for each run of equal keys.
__global__ void sumsSegmented(const int* keys, const float* values, float* sums, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    int key = i < count ? keys[i] : -1;
    float sum = i < count ? values[i] : 0;
    for (int step = 1; step < 32; step *= 2) {
        int otherKey = __shfl_down_sync(~0u, key, step);
        float other = __shfl_down_sync(~0u, sum, step);
        if (lane + step < 32 && otherKey == key) sum += other;
    }
    int previous = __shfl_up_sync(~0u, key, 1);
    if (key >= 0 && (lane == 0 || previous != key)) atomicAdd(&sums[key], sum);
}

constexpr int kShells = 2000;

// Points lie in the unit cube.
__device__ int shell(float4 a, float4 b) {
    float dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
    return min(int(sqrtf(dx * dx + dy * dy + dz * dz) * (kShells / 1.7320508f)), kShells - 1);
}

__global__ void pairsGlobal(const float4* points, unsigned* bins, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    float4 mine = points[i];
    for (int j = i + 1; j < count; ++j) atomicAdd(&bins[shell(mine, points[j])], 1u);
}

// The rows of the grid share out each point's partners.
__global__ void pairsShared(const float4* points, unsigned* bins, int count) {
    __shared__ unsigned local[kShells];
    for (int b = threadIdx.x; b < kShells; b += blockDim.x) local[b] = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        float4 mine = points[i];
        for (int j = blockIdx.y; j < i; j += gridDim.y)
            atomicAdd(&local[shell(mine, points[j])], 1u);
    }
    __syncthreads();
    for (int b = threadIdx.x; b < kShells; b += blockDim.x)
        if (local[b] > 0) atomicAdd(&bins[b], local[b]);
}

static int zero(size_t) { return 0; }

static void runLevels() {
    const int count = 6000 * 4000;
    auto* pixels = filled<unsigned char>(count, [](size_t i) {  // mostly dark
        float level = randomUnit(i);
        return (unsigned char)(255 * level * level * level);
    });
    unsigned* bins = filled<unsigned>(256, zero);
    timed("dark_image_levels_24m", "global_atomics",
          [&] { levelsGlobal<<<ceilDiv(count, 256), 256>>>(pixels, bins, count); });
    timed("dark_image_levels_24m", "shared_pixel_per_thread",
          [&] { levelsShared<<<ceilDiv(count, 256), 256>>>(pixels, bins, count); });
    timed("dark_image_levels_24m", "shared_grid_stride",
          [&] { levelsShared<<<1000, 256>>>(pixels, bins, count); });
    cudaFree(pixels);
    cudaFree(bins);
}

static void runSums() {
    const int count = 30000000;
    int lastKey = 0;
    int* keys = filled<int>(count, [&](size_t) { return lastKey += nextRandom() % 50 == 0; });
    float *values = filled<float>(count, randomUnit), *sums = filled<float>(lastKey + 1, zero);
    timed("sum_by_sorted_key_30m", "atomic_per_value",
          [&] { sumsDirect<<<ceilDiv(count, 256), 256>>>(keys, values, sums, count); });
    timed("sum_by_sorted_key_30m", "warp_segments",
          [&] { sumsSegmented<<<ceilDiv(count, 256), 256>>>(keys, values, sums, count); });
    cudaFree(keys);
    cudaFree(values);
    cudaFree(sums);
}

static void runPairs() {
    const int count = 15000;
    float4* points = filled<float4>(count, [](size_t i) {
        return float4{randomUnit(i), randomUnit(i), randomUnit(i), 0};
    });
    unsigned* bins = filled<unsigned>(kShells, zero);
    timed("pair_distances_15k", "global_atomics",
          [&] { pairsGlobal<<<ceilDiv(count, 128), 128>>>(points, bins, count); });
    timed("pair_distances_15k", "shared",
          [&] { pairsShared<<<ceilDiv(count, 128), 128>>>(points, bins, count); });
    timed("pair_distances_15k", "shared_split",
          [&] { pairsShared<<<dim3(ceilDiv(count, 256), 24), 256>>>(points, bins, count); });
    cudaFree(points);
    cudaFree(bins);
}

int main() {
    runLevels();
    runSums();
    runPairs();
}
