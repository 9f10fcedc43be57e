// Arithmetic-heavy kernels: gravitational potential, a Julia set and Fourier synthesis.
#include "inputs.cuh"

#include <cstdint>

__device__ float softenedSquare(float4 p, float4 q) {
    float dx = p.x - q.x, dy = p.y - q.y, dz = p.z - q.z;
    return dx * dx + dy * dy + dz * dz + 1e-4f;
}

template <bool UsePow>
__global__ void potentialGlobal(const float4* bodies, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 p = bodies[i];
    float sum = 0;
    for (int j = 0; j < n; ++j) {
        float4 q = bodies[j];
        float square = softenedSquare(p, q);
        sum += UsePow ? q.w * powf(square, -0.5f) : q.w / sqrtf(square);
    }
    out[i] = -sum;
}

__global__ void potentialTiled(const float4* bodies, float* out, int n) {
    __shared__ float4 tile[256];
    int i = blockIdx.x * 256 + threadIdx.x;
    float4 p = bodies[min(i, n - 1)];
    float sum = 0;
    for (int base = 0; base < n; base += 256) {
        int j = base + threadIdx.x;
        tile[threadIdx.x] = j < n ? bodies[j] : make_float4(0, 0, 0, 0);
        __syncthreads();
#pragma unroll 8
        for (int k = 0; k < 256; ++k) sum += tile[k].w * rsqrtf(softenedSquare(p, tile[k]));
        __syncthreads();
    }
    if (i < n) out[i] = -sum;
}

__device__ int escapeTime(int x, int y, int w, int h) {
    double re = 3.0 * x / w - 1.5, im = 2.4 * y / h - 1.2;
    int steps = 0;
    for (; steps < 900 && re * re + im * im <= 4.0; ++steps) {
        double next = re * re - im * im - 0.123;
        im = 2.0 * re * im + 0.745;
        re = next;
    }
    return steps;
}

__global__ void juliaPixels(int* out, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) out[y * w + x] = escapeTime(x, y, w, h);
}

__global__ void juliaRows(int* out, int w, int h) {
    int y = blockIdx.x * blockDim.x + threadIdx.x;
    if (y >= h) return;
    for (int x = 0; x < w; ++x) out[y * w + x] = escapeTime(x, y, w, h);
}

constexpr int kHarmonics = 48;
__constant__ float amplitudes[kHarmonics];

__global__ void synthesizeSines(const float* phases, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float phase = phases[i], sum = 0;
    for (int k = 0; k < kHarmonics; ++k) sum += amplitudes[k] * sinf((k + 1) * phase);
    out[i] = sum;
}

// Uses sin((k + 1) t) = 2 cos(t) sin(k t) - sin((k - 1) t).
__global__ void synthesizeRecurrence(const float* phases, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sine, cosine, previous = 0, sum = 0;
    __sincosf(phases[i], &sine, &cosine);
    for (int k = 0; k < kHarmonics; ++k) {
        sum += amplitudes[k] * sine;
        float next = 2 * cosine * sine - previous;
        previous = sine;
        sine = next;
    }
    out[i] = sum;
}

int main() {
    const int n = 130000;
    auto* bodies = upload<float4>(n, [](size_t i, uint32_t r) {
        return make_float4((r >> 12) / 4096.0f, (r & 4095) / 4096.0f, i % 997 / 997.0f, 1 + i % 3);
    });
    auto* potential = zeros<float>(n);
    timed("potential_130k", "powf",
          [&] { potentialGlobal<true><<<blocksFor(n, 256), 256>>>(bodies, potential, n); });
    timed("potential_130k", "divide_by_sqrt",
          [&] { potentialGlobal<false><<<blocksFor(n, 128), 128>>>(bodies, potential, n); });
    timed("potential_130k", "tiled_rsqrt",
          [&] { potentialTiled<<<blocksFor(n, 256), 256>>>(bodies, potential, n); });
    release(bodies, potential);

    const int w = 2800, h = 2100;
    auto* steps = zeros<int>(w * h);
    timed("julia_double_2800x2100", "thread_per_row",
          [&] { juliaRows<<<blocksFor(h, 64), 64>>>(steps, w, h); });
    timed("julia_double_2800x2100", "blocks_3x3", [&] {
        juliaPixels<<<dim3(blocksFor(w, 3), blocksFor(h, 3)), dim3(3, 3)>>>(steps, w, h);
    });
    timed("julia_double_2800x2100", "blocks_8x16", [&] {
        juliaPixels<<<dim3(blocksFor(w, 8), blocksFor(h, 16)), dim3(8, 16)>>>(steps, w, h);
    });
    release(steps);

    const int samples = 2646000;
    float series[kHarmonics];
    for (int k = 0; k < kHarmonics; ++k) series[k] = 1.0f / (k + 1);
    check(cudaMemcpyToSymbol(amplitudes, series, sizeof series));
    auto* phases = upload<float>(samples, [](size_t i, uint32_t r) { return 3 * unit(i, r); });
    auto* wave = zeros<float>(samples);
    timed("fourier_synthesis_2m6", "sinf_per_harmonic",
          [&] { synthesizeSines<<<blocksFor(samples, 256), 256>>>(phases, wave, samples); });
    timed("fourier_synthesis_2m6", "recurrence",
          [&] { synthesizeRecurrence<<<blocksFor(samples, 256), 256>>>(phases, wave, samples); });
    release(phases, wave);
}
