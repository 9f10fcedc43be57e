// Reductions: the maximum of integers, a softmax over rows, and the norms of columns.
#include "inputs.cuh"

__global__ void maxInterleaved(const int* in, int* result, int count) {
    __shared__ int partial[512];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    partial[t] = i < count ? in[i] : 0;
    for (int stride = 1; stride < blockDim.x; stride *= 2) {
        __syncthreads();
        if (t % (2 * stride) == 0) partial[t] = max(partial[t], partial[t + stride]);
    }
    if (t == 0) atomicMax(result, partial[0]);
}

__global__ void maxShuffles(const int4* in, int* result, int quads) {
    int best = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < quads; i += gridDim.x * blockDim.x) {
        int4 v = in[i];
        best = max(best, max(max(v.x, v.y), max(v.z, v.w)));
    }
    for (int step = 16; step > 0; step /= 2) best = max(best, __shfl_down_sync(~0u, best, step));
    if (threadIdx.x % 32 == 0) atomicMax(result, best);
}

template <int lanes>
__global__ void softmaxLanes(const float* in, float* out, int rows, int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / lanes, lane = threadIdx.x % lanes;
    if (row >= rows) return;
    in += row * columns;
    out += row * columns;
    float peak = -INFINITY, sum = 0;
    for (int i = lane; i < columns; i += lanes) peak = fmaxf(peak, in[i]);
    for (int step = lanes / 2; step > 0; step /= 2)
        peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, step));
    for (int i = lane; i < columns; i += lanes) sum += expf(in[i] - peak);
    for (int step = lanes / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    for (int i = lane; i < columns; i += lanes) out[i] = expf(in[i] - peak) / sum;
}

// One block of 1024 threads takes a row of at most 1024 columns.
__global__ void softmaxBlock(const float* in, float* out, int columns) {
    __shared__ float peaks[1024], sums[1024];
    int t = threadIdx.x, i = blockIdx.x * columns + t;
    float value = t < columns ? in[i] : -INFINITY;
    peaks[t] = value;
    __syncthreads();
    for (int stride = 512; stride > 0; stride /= 2) {
        if (t < stride) peaks[t] = fmaxf(peaks[t], peaks[t + stride]);
        __syncthreads();
    }
    value = expf(value - peaks[0]);
    sums[t] = value;
    __syncthreads();
    for (int stride = 512; stride > 0; stride /= 2) {
        if (t < stride) sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t < columns) out[i] = value / sums[0];
}

__global__ void normsByThread(const double* in, double* norms, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns) return;
    double sum = 0;
    for (int row = 0; row < rows; ++row)
        sum += in[row * columns + column] * in[row * columns + column];
    norms[column] = sqrt(sum);
}

// An 8 x 64 block takes eight columns; `columns` is a multiple of 8.
__global__ void normsByStrip(const double* in, double* norms, int rows, int columns) {
    __shared__ double partial[64][8];
    int tx = threadIdx.x, ty = threadIdx.y, column = blockIdx.x * 8 + tx;
    double sum = 0;
    for (int row = ty; row < rows; row += 64)
        sum += in[row * columns + column] * in[row * columns + column];
    partial[ty][tx] = sum;
    for (int stride = 32; stride > 0; stride /= 2) {
        __syncthreads();
        if (ty < stride) partial[ty][tx] += partial[ty + stride][tx];
    }
    if (ty == 0) norms[column] = sqrt(partial[0][tx]);
}

static void runMaximum() {
    const int count = 90000000;
    int* in = filled<int>(count, [](size_t) { return nextRandom() >> 1; });
    int* result = filled<int>(1, [](size_t) { return 0; });
    timed("max_int_90m", "interleaved_tree",
          [&] { maxInterleaved<<<ceilDiv(count, 512), 512>>>(in, result, count); });
    timed("max_int_90m", "shuffles",
          [&] { maxShuffles<<<1056, 256>>>((const int4*)in, result, count / 4); });
    timed("max_int_90m", "one_block",
          [&] { maxShuffles<<<1, 1024>>>((const int4*)in, result, count / 4); });
    cudaFree(in);
    cudaFree(result);
}

static void runSoftmax() {
    const int rows = 3500, columns = 1000;
    float* in = filled<float>(rows * columns, [](size_t i) { return 10 * randomUnit(i) - 5; });
    float* out = allocate<float>(rows * columns);
    timed("softmax_3500x1000", "thread_per_row",
          [&] { softmaxLanes<1><<<ceilDiv(rows, 64), 64>>>(in, out, rows, columns); });
    timed("softmax_3500x1000", "warp_per_row",
          [&] { softmaxLanes<32><<<ceilDiv(rows, 4), 128>>>(in, out, rows, columns); });
    timed("softmax_3500x1000", "block_per_row",
          [&] { softmaxBlock<<<rows, 1024>>>(in, out, columns); });
    cudaFree(in);
    cudaFree(out);
}

static void runNorms() {
    const int rows = 18000, columns = 1400;
    double *in = filled<double>(rows * columns, randomUnit), *norms = allocate<double>(columns);
    timed("column_norms_18000x1400", "thread_per_column",
          [&] { normsByThread<<<ceilDiv(columns, 128), 128>>>(in, norms, rows, columns); });
    timed("column_norms_18000x1400", "strips",
          [&] { normsByStrip<<<columns / 8, dim3(8, 64)>>>(in, norms, rows, columns); });
    cudaFree(in);
    cudaFree(norms);
}

int main() {
    runMaximum();
    runSoftmax();
    runNorms();
}
