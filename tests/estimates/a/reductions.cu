// Reductions: the sum of an array, a dot product, and a softmax over rows.
#include "inputs.cuh"

__device__ float warpSum(float value) {
    for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(0xffffffff, value, step);
    return value;
}

// The three sums add to a running total, so every launch does the same work.
__global__ void sumAtomic(const float* in, float* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(total, in[i]);
}

__global__ void sumInterleaved(const float* in, float* total, int n) {
    __shared__ float partial[512];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? in[i] : 0.0f;
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (t % (2 * step) == 0) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t == 0) atomicAdd(total, partial[0]);
}

__global__ void sumShuffle(const float* in, float* total, int n) {
    float sum = 0.0f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += in[i];
    sum = warpSum(sum);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void dotSerial(const float* a, const float* b, float* result, int n) {
    float sum = 0.0f;
    for (int i = 0; i < n; ++i) sum += a[i] * b[i];
    *result = sum;
}

__global__ void dotOneBlock(const float* a, const float* b, float* result, int n) {
    __shared__ float partial[256];
    int t = threadIdx.x;
    float sum = 0.0f;
    for (int i = t; i < n; i += blockDim.x) sum += a[i] * b[i];
    partial[t] = sum;
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t == 0) *result = partial[0];
}

__global__ void softmaxPerThread(const float* in, float* out, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    const float* values = in + row * cols;
    float top = values[0], sum = 0.0f;
    for (int k = 1; k < cols; ++k) top = fmaxf(top, values[k]);
    for (int k = 0; k < cols; ++k) sum += expf(values[k] - top);
    for (int k = 0; k < cols; ++k) out[row * cols + k] = expf(values[k] - top) / sum;
}

__global__ void softmaxPerWarp(const float* in, float* out, int rows, int cols) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;
    const float* values = in + row * cols;
    float top = values[0], sum = 0.0f;
    for (int k = lane; k < cols; k += 32) top = fmaxf(top, values[k]);
    for (int step = 16; step > 0; step /= 2)
        top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, step));
    for (int k = lane; k < cols; k += 32) sum += __expf(values[k] - top);
    float scale = 1.0f / warpSum(sum);
    for (int k = lane; k < cols; k += 32) out[row * cols + k] = __expf(values[k] - top) * scale;
}

// Every thread works out its row's maximum and sum again.
__global__ void softmaxRedundant(const float* in, float* out, int cols) {
    const float* values = in + blockIdx.x * cols;
    float top = values[0], sum = 0.0f;
    for (int k = 1; k < cols; ++k) top = fmaxf(top, values[k]);
    for (int k = 0; k < cols; ++k) sum += expf(values[k] - top);
    out[blockIdx.x * cols + threadIdx.x] = expf(values[threadIdx.x] - top) / sum;
}

int main() {
    auto centered = [](unsigned r) { return r / 16777216.0f - 0.5f; };
    const int n = 20'000'000, length = 500'000, rows = 8192, cols = 768;
    float* a = deviceArray<float>(n, centered);
    float* b = deviceArray<float>(length, centered);
    float* total = deviceArray<float>(1, [](unsigned) { return 0.0f; });
    float* out = nullptr;
    check(cudaMalloc(&out, rows * cols * sizeof(float)));

    timed("sum_20m", "atomic_per_element",
          [&] { sumAtomic<<<(n + 255) / 256, 256>>>(a, total, n); });
    timed("sum_20m", "interleaved_tree",
          [&] { sumInterleaved<<<(n + 511) / 512, 512>>>(a, total, n); });
    timed("sum_20m", "grid_stride_shuffle", [&] { sumShuffle<<<1024, 256>>>(a, total, n); });

    timed("dot_500k", "one_thread", [&] { dotSerial<<<1, 1>>>(a, b, out, length); });
    timed("dot_500k", "one_block", [&] { dotOneBlock<<<1, 256>>>(a, b, out, length); });

    timed("softmax_8192x768", "thread_per_row",
          [&] { softmaxPerThread<<<rows / 64, 64>>>(a, out, rows, cols); });
    timed("softmax_8192x768", "warp_per_row",
          [&] { softmaxPerWarp<<<rows / 8, 256>>>(a, out, rows, cols); });
    timed("softmax_8192x768", "redundant", [&] { softmaxRedundant<<<rows, cols>>>(a, out, cols); });

    cudaFree(a);
    cudaFree(b);
    cudaFree(total);
    cudaFree(out);
}
