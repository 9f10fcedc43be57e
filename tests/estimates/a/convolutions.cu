// Convolutions: a 9x9 image filter, a long FIR filter, and a 7-point stencil in three dimensions.
#include <vector>

#include "inputs.cuh"

constexpr int kRadius = 4, kSide = 2 * kRadius + 1, kTile = 16, kTaps = 255;
__constant__ float constantWeights[256];

__global__ void filterGlobal(const float* in, const float* weights, float* out, int n, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    float sum = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            if (y + dy < 0 || y + dy >= n || x + dx < 0 || x + dx >= n) continue;
            sum +=
                in[(y + dy) * n + x + dx] * weights[(dy + radius) * (2 * radius + 1) + dx + radius];
        }
    }
    out[y * n + x] = sum;
}

// n is a multiple of kTile.
__global__ void filterShared(const float* in, float* out, int n) {
    constexpr int kSpan = kTile + 2 * kRadius;
    __shared__ float tile[kSpan][kSpan];
    int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
    for (int i = threadIdx.y; i < kSpan; i += kTile) {
        for (int j = threadIdx.x; j < kSpan; j += kTile) {
            int y = top + i - kRadius, x = left + j - kRadius;
            tile[i][j] = y >= 0 && y < n && x >= 0 && x < n ? in[y * n + x] : 0.0f;
        }
    }
    __syncthreads();
    float sum = 0.0f;
    for (int i = 0; i < kSide; ++i) {
        for (int j = 0; j < kSide; ++j) {
            sum += tile[threadIdx.y + i][threadIdx.x + j] * constantWeights[i * kSide + j];
        }
    }
    out[(top + threadIdx.y) * n + left + threadIdx.x] = sum;
}

// The FIR input holds n + taps - 1 samples.
__global__ void firIntoGlobal(const float* in, const float* weights, float* out, int n, int taps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i] = 0.0f;
    for (int k = 0; k < taps; ++k) out[i] += in[i + k] * weights[k];
}

__global__ void firChunks(const float* in, const float* weights, float* out, int n, int taps,
                          int chunk) {
    int begin = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
    for (int i = begin; i < min(begin + chunk, n); ++i) {
        float sum = 0.0f;
        for (int k = 0; k < taps; ++k) sum += in[i + k] * weights[k];
        out[i] = sum;
    }
}

// n is a multiple of the 256 threads in a block.
__global__ void firShared(const float* in, float* out) {
    __shared__ float window[256 + kTaps - 1];
    int base = blockIdx.x * 256;
    for (int i = threadIdx.x; i < 256 + kTaps - 1; i += 256) window[i] = in[base + i];
    __syncthreads();
    float sum = 0.0f;
    for (int k = 0; k < kTaps; ++k) sum += window[threadIdx.x + k] * constantWeights[k];
    out[base + threadIdx.x] = sum;
}

__device__ void relax(const float* in, float* out, int x, int y, int z, int n) {
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
    int i = (z * n + y) * n + x;
    float around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
    out[i] = 0.4f * in[i] + 0.1f * around;
}

__global__ void stencilPerCell(const float* in, float* out, int n) {
    relax(in, out, blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
          blockIdx.z * blockDim.z + threadIdx.z, n);
}

__global__ void stencilLoopOverX(const float* in, float* out, int n) {
    int y = blockIdx.x * blockDim.x + threadIdx.x;
    int z = blockIdx.y * blockDim.y + threadIdx.y;
    for (int x = 1; x < n - 1; ++x) relax(in, out, x, y, z, n);
}

int main() {
    auto centered = [](unsigned r) { return r / 16777216.0f - 0.5f; };
    const int side = 4000, samples = 1 << 21, edge = 288, cells = edge * edge * edge;
    float* in = deviceArray<float>(cells, centered);
    float* weights = deviceArray<float>(256, centered);
    float* out = nullptr;
    check(cudaMalloc(&out, cells * sizeof(float)));
    std::vector<float> hostWeights(256);
    check(cudaMemcpy(hostWeights.data(), weights, 256 * sizeof(float), cudaMemcpyDeviceToHost));
    check(cudaMemcpyToSymbol(constantWeights, hostWeights.data(), 256 * sizeof(float)));

    const dim3 grid(side / kTile, side / kTile), block(kTile, kTile);
    timed("filter_9x9_4000", "global",
          [&] { filterGlobal<<<grid, block>>>(in, weights, out, side, kRadius); });
    timed("filter_9x9_4000", "column_blocks", [&] {
        filterGlobal<<<dim3(side, (side + 63) / 64), dim3(1, 64)>>>(in, weights, out, side,
                                                                    kRadius);
    });
    timed("filter_9x9_4000", "shared_constant",
          [&] { filterShared<<<grid, block>>>(in, out, side); });

    timed("fir_255_2m", "sum_in_global",
          [&] { firIntoGlobal<<<samples / 256, 256>>>(in, weights, out, samples, kTaps); });
    timed("fir_255_2m", "chunk_per_thread",
          [&] { firChunks<<<32, 128>>>(in, weights, out, samples, kTaps, samples / (32 * 128)); });
    timed("fir_255_2m", "shared_constant", [&] { firShared<<<samples / 256, 256>>>(in, out); });

    timed("stencil_288_cubed", "thread_per_cell", [&] {
        stencilPerCell<<<dim3(edge / 8, edge / 8, edge / 8), dim3(8, 8, 8)>>>(in, out, edge);
    });
    timed("stencil_288_cubed", "loop_over_x",
          [&] { stencilLoopOverX<<<dim3(edge / 16, edge / 16), dim3(16, 16)>>>(in, out, edge); });

    cudaFree(in);
    cudaFree(weights);
    cudaFree(out);
}
