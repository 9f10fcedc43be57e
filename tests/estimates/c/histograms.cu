// Histograms, each added to its output: grey levels, weighted cells and pair distances.
#include "inputs.cuh"

#include <cstdint>

__global__ void levelsGlobal(const uint8_t* in, unsigned* bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&bins[in[i]], 1u);
}

// A thread reads either one contiguous chunk or every (grid size)-th byte.
template <bool Chunked>
__global__ void levelsShared(const uint8_t* in, unsigned* bins, int n) {
    __shared__ unsigned local[256];
    for (int b = threadIdx.x; b < 256; b += blockDim.x) local[b] = 0;
    __syncthreads();
    int id = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    int chunk = (n + threads - 1) / threads, end = Chunked ? min(n, (id + 1) * chunk) : n;
    for (int i = Chunked ? id * chunk : id; i < end; i += Chunked ? 1 : threads)
        atomicAdd(&local[in[i]], 1u);
    __syncthreads();
    for (int b = threadIdx.x; b < 256; b += blockDim.x) atomicAdd(&bins[b], local[b]);
}

__global__ void depositEach(const int* cells, const float* mass, float* density, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&density[cells[i]], mass[i]);
}

// Merges runs of equal cells among eight consecutive particles.
__global__ void depositRuns(const int* cells, const float* mass, float* density, int n) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
    if (first >= n) return;
    int cell = cells[first];
    float sum = 0;
    for (int i = first; i < min(n, first + 8); ++i) {
        if (cells[i] != cell) {
            atomicAdd(&density[cell], sum);
            cell = cells[i];
            sum = 0;
        }
        sum += mass[i];
    }
    atomicAdd(&density[cell], sum);
}

constexpr int kShells = 600;

__device__ int shellOf(const float* p, const float* q) {
    float dx = p[0] - q[0], dy = p[1] - q[1], dz = p[2] - q[2];
    return min(int(sqrtf(dx * dx + dy * dy + dz * dz) * (kShells / 1.74f)), kShells - 1);
}

__global__ void pairsGlobal(const float* points, unsigned* bins, int n) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
    if (i < j && j < n) atomicAdd(&bins[shellOf(points + 3 * i, points + 3 * j)], 1u);
}

// A block takes one point and spreads its partners over the lanes, or a thread takes one point.
template <bool BlockPerPoint>
__global__ void pairsShared(const float* points, unsigned* bins, int n) {
    __shared__ unsigned local[kShells];
    for (int b = threadIdx.x; b < kShells; b += blockDim.x) local[b] = 0;
    __syncthreads();
    int i = BlockPerPoint ? blockIdx.x : blockIdx.x * blockDim.x + threadIdx.x;
    int step = BlockPerPoint ? blockDim.x : 1;
    for (int j = i + 1 + (BlockPerPoint ? threadIdx.x : 0); j < n; j += step)
        atomicAdd(&local[shellOf(points + 3 * i, points + 3 * j)], 1u);
    __syncthreads();
    for (int b = threadIdx.x; b < kShells; b += blockDim.x)
        if (local[b]) atomicAdd(&bins[b], local[b]);
}

int main() {
    // A dark image: squaring crowds the low levels.
    const int pixels = 11000 * 8200;
    auto* image =
        upload<uint8_t>(pixels, [](size_t, uint32_t r) { return (r >> 16) * (r >> 16) >> 8; });
    auto* levels = zeros<unsigned>(3 * 256);
    timed("grey_levels_90m", "global_atomics",
          [&] { levelsGlobal<<<blocksFor(pixels, 512), 512>>>(image, levels, pixels); });
    timed("grey_levels_90m", "shared_chunked",
          [&] { levelsShared<true><<<264, 512>>>(image, levels + 256, pixels); });
    timed("grey_levels_90m", "shared_interleaved",
          [&] { levelsShared<false><<<1056, 256>>>(image, levels + 512, pixels); });
    release(image, levels);

    // Particles come in runs that share a cell, twelve long on average.
    const int particles = 3100000, cellCount = 90 * 90 * 90;
    int current = 0;
    auto* cells = upload<int>(particles, [&](size_t, uint32_t r) {
        if ((r >> 12) % 12 == 0) current = r % cellCount;
        return current;
    });
    auto *mass = upload<float>(particles, unit), *density = zeros<float>(2 * cellCount);
    timed("mass_deposit_3m1", "atomic_per_particle", [&] {
        depositEach<<<blocksFor(particles, 256), 256>>>(cells, mass, density, particles);
    });
    timed("mass_deposit_3m1", "merged_runs", [&] {
        depositRuns<<<blocksFor(particles, 1024), 128>>>(cells, mass, density + cellCount,
                                                         particles);
    });
    release(cells, mass, density);

    const int n = 15000;
    auto* points = upload<float>(3 * n, unit);
    auto* shells = zeros<unsigned>(3 * kShells);
    timed("pair_distances_15000", "global_atomics",
          [&] { pairsGlobal<<<dim3(blocksFor(n, 32), n / 8), dim3(32, 8)>>>(points, shells, n); });
    timed("pair_distances_15000", "shared_thread_per_point",
          [&] { pairsShared<false><<<blocksFor(n, 128), 128>>>(points, shells + kShells, n); });
    timed("pair_distances_15000", "shared_block_per_point",
          [&] { pairsShared<true><<<n, 256>>>(points, shells + 2 * kShells, n); });
    release(points, shells);
}
