// Reductions: a sum of squares, a row softmax and prefix sums along rows.
#include "inputs.cuh"

#include <cstdint>

template <bool Max, typename T>
__device__ T warpReduce(T value) {
    for (int d = 16; d > 0; d /= 2) {
        T other = __shfl_xor_sync(~0u, value, d);
        value = Max ? max(value, other) : value + other;
    }
    return value;
}

// The three energy kernels add their result to *total.
__global__ void energyAtomic(const double* in, double* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(total, in[i] * in[i]);
}

__global__ void energyInterleaved(const double* in, double* total, int n) {
    extern __shared__ double partial[];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? in[i] * in[i] : 0.0;
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        if (t % (2 * step) == 0) partial[t] += partial[t + step];
    }
    if (t == 0) atomicAdd(total, partial[0]);
}

__global__ void energyShuffle(const double* in, double* total, int n) {
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += in[i] * in[i];
    sum = warpReduce<false>(sum);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

// Lanes is 1 or 32 threads per row.
template <int Lanes>
__global__ void softmax(const float* in, float* out, int rows, int cols) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / Lanes, lane = threadIdx.x % Lanes;
    if (row >= rows) return;
    const float* x = in + row * cols;
    float peak = -INFINITY, sum = 0;
    for (int c = lane; c < cols; c += Lanes) peak = fmaxf(peak, x[c]);
    if (Lanes > 1) peak = warpReduce<true>(peak);
    for (int c = lane; c < cols; c += Lanes) sum += expf(x[c] - peak);
    if (Lanes > 1) sum = warpReduce<false>(sum);
    for (int c = lane; c < cols; c += Lanes) out[row * cols + c] = expf(x[c] - peak) / sum;
}

// The scan kernels take one block per row.
__global__ void scanQuadratic(const int* in, int* out, int cols) {
    int base = blockIdx.x * cols, sum = 0;
    for (int c = 0; c <= threadIdx.x; ++c) sum += in[base + c];
    out[base + threadIdx.x] = sum;
}

__global__ void scanKoggeStone(const int* in, int* out, int cols) {
    __shared__ int sums[1024];
    int t = threadIdx.x, value = in[blockIdx.x * cols + t];
    for (int step = 1; step < cols; step *= 2) {
        sums[t] = value;
        __syncthreads();
        if (t >= step) value += sums[t - step];
        __syncthreads();
    }
    out[blockIdx.x * cols + t] = value;
}

__global__ void scanOneWarp(const int* in, int* out, int cols) {
    int lane = threadIdx.x, carry = 0;
    for (int base = 0; base < cols; base += 32) {
        int c = base + lane, value = c < cols ? in[blockIdx.x * cols + c] : 0;
        for (int d = 1; d < 32; d *= 2) {
            int other = __shfl_up_sync(~0u, value, d);
            if (lane >= d) value += other;
        }
        if (c < cols) out[blockIdx.x * cols + c] = carry + value;
        carry += __shfl_sync(~0u, value, 31);
    }
}

int main() {
    const int n = 27000001;
    auto *samples = upload<double>(n, unit), *totals = zeros<double>(3);
    timed("energy_double_27m", "atomic_per_element",
          [&] { energyAtomic<<<blocksFor(n, 256), 256>>>(samples, totals, n); });
    timed("energy_double_27m", "interleaved_tree", [&] {
        energyInterleaved<<<blocksFor(n, 512), 512, 512 * sizeof(double)>>>(samples, totals + 1, n);
    });
    timed("energy_double_27m", "grid_stride_shuffle",
          [&] { energyShuffle<<<792, 256>>>(samples, totals + 2, n); });
    release(samples, totals);

    const int rows = 12608, cols = 197;
    auto *scores = upload<float>(rows * cols, unit), *weights = zeros<float>(rows * cols);
    timed("softmax_12608x197", "thread_per_row",
          [&] { softmax<1><<<blocksFor(rows, 256), 256>>>(scores, weights, rows, cols); });
    timed("softmax_12608x197", "warp_per_row",
          [&] { softmax<32><<<blocksFor(rows, 4), 128>>>(scores, weights, rows, cols); });
    release(scores, weights);

    const int lines = 45000, width = 900;
    auto* counts = upload<int>(lines * width, [](size_t, uint32_t r) { return r >> 17; });
    auto* sums = zeros<int>(lines * width);
    timed("row_scan_45000x900", "quadratic",
          [&] { scanQuadratic<<<lines, width>>>(counts, sums, width); });
    timed("row_scan_45000x900", "kogge_stone",
          [&] { scanKoggeStone<<<lines, width>>>(counts, sums, width); });
    timed("row_scan_45000x900", "warp_shuffle",
          [&] { scanOneWarp<<<lines, 32>>>(counts, sums, width); });
    release(counts, sums);
}
