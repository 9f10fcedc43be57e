// Convolutions: a byte image filter, a 3-D stencil in doubles and a network layer.
#include "inputs.cuh"

#include <cstdint>

constexpr int kRadius = 4, kSide = 2 * kRadius + 1;
__constant__ float constantMask[kSide * kSide];

__device__ uint8_t pixelAt(const uint8_t* image, int x, int y, int w, int h) {
    return image[min(max(y, 0), h - 1) * w + min(max(x, 0), w - 1)];
}

template <bool LanesDownColumns>
__global__ void filterGlobal(const uint8_t* in, const float* mask, uint8_t* out, int w, int h) {
    int u = blockIdx.x * blockDim.x + threadIdx.x, v = blockIdx.y * blockDim.y + threadIdx.y;
    int x = LanesDownColumns ? v : u, y = LanesDownColumns ? u : v;
    if (x >= w || y >= h) return;
    float sum = 0;
    for (int j = 0; j < kSide; ++j)
        for (int i = 0; i < kSide; ++i)
            sum += mask[j * kSide + i] * pixelAt(in, x + i - kRadius, y + j - kRadius, w, h);
    out[y * w + x] = fminf(sum, 255.0f);
}

__global__ void filterTiled(const uint8_t* in, uint8_t* out, int w, int h) {
    constexpr int kCols = 32 + 2 * kRadius, kRows = 16 + 2 * kRadius;
    __shared__ float tile[kRows][kCols];
    int left = blockIdx.x * 32, top = blockIdx.y * 16;
    for (int t = threadIdx.y * 32 + threadIdx.x; t < kRows * kCols; t += 512) {
        int r = t / kCols, c = t % kCols;
        tile[r][c] = pixelAt(in, left + c - kRadius, top + r - kRadius, w, h);
    }
    __syncthreads();
    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x >= w || y >= h) return;
    float sum = 0;
    for (int j = 0; j < kSide; ++j)
        for (int i = 0; i < kSide; ++i)
            sum += constantMask[j * kSide + i] * tile[threadIdx.y + j][threadIdx.x + i];
    out[y * w + x] = fminf(sum, 255.0f);
}

__global__ void heatPoints(const double* in, double* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
    int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    int z = blockIdx.z * blockDim.z + threadIdx.z + 1, i = (z * n + y) * n + x;
    if (x >= n - 1 || y >= n - 1 || z >= n - 1) return;
    out[i] = 0.4 * in[i] +
             0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
}

__global__ void heatMarching(const double* in, double* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
    int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (x >= n - 1 || y >= n - 1) return;
    int i = (n + y) * n + x;
    double below = in[i - n * n], here = in[i];
    for (int z = 1; z < n - 1; ++z, i += n * n) {
        double above = in[i + n * n];
        out[i] = 0.4 * here + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + below + above);
        below = here;
        here = above;
    }
}

constexpr int kBatch = 40, kChannels = 96, kMaps = 128, kIn = 58, kOut = 54, kTaps = 5;

// Each thread computes one position in Maps output maps, followed by ReLU.
template <int Maps>
__global__ void convLayer(const float* in, const float* weights, float* out) {
    int p = blockIdx.x * blockDim.x + threadIdx.x, first = blockIdx.y * Maps, image = blockIdx.z;
    if (p >= kOut * kOut) return;
    float sum[Maps] = {};
    for (int c = 0; c < kChannels; ++c) {
        const float* patch = in + ((image * kChannels + c) * kIn + p / kOut) * kIn + p % kOut;
#pragma unroll
        for (int t = 0; t < kTaps * kTaps; ++t) {
            float value = patch[t / kTaps * kIn + t % kTaps];
            for (int m = 0; m < Maps; ++m)
                sum[m] += value * weights[((first + m) * kChannels + c) * kTaps * kTaps + t];
        }
    }
    for (int m = 0; m < Maps; ++m)
        out[(image * kMaps + first + m) * kOut * kOut + p] = fmaxf(sum[m], 0.0f);
}

int main() {
    const int w = 2590, h = 1942;
    auto* image = upload<uint8_t>(w * h, [](size_t, uint32_t r) { return r >> 16; });
    auto* mask = upload<float>(kSide * kSide, [](size_t i, uint32_t r) { return unit(i, r) / 42; });
    auto* filtered = zeros<uint8_t>(w * h);
    check(cudaMemcpyToSymbol(constantMask, mask, sizeof constantMask, 0, cudaMemcpyDeviceToDevice));
    const dim3 block(32, 16), across(blocksFor(w, 32), blocksFor(h, 16));
    const dim3 down(blocksFor(h, 32), blocksFor(w, 16));
    timed("filter_9x9_2590x1942", "lanes_down_columns",
          [&] { filterGlobal<true><<<down, block>>>(image, mask, filtered, w, h); });
    timed("filter_9x9_2590x1942", "lanes_along_rows",
          [&] { filterGlobal<false><<<across, block>>>(image, mask, filtered, w, h); });
    timed("filter_9x9_2590x1942", "shared_tile_constant_mask",
          [&] { filterTiled<<<across, block>>>(image, filtered, w, h); });
    release(image, mask, filtered);

    const int n = 302, inner = n - 2;
    auto *field = upload<double>(n * n * n, unit), *next = zeros<double>(n * n * n);
    timed("heat_3d_302", "blocks_along_z", [&] {
        heatPoints<<<dim3(inner / 2, inner / 2, blocksFor(inner, 32)), dim3(2, 2, 32)>>>(field,
                                                                                         next, n);
    });
    timed("heat_3d_302", "blocks_along_x", [&] {
        heatPoints<<<dim3(blocksFor(inner, 64), inner / 2, inner / 2), dim3(64, 2, 2)>>>(field,
                                                                                         next, n);
    });
    timed("heat_3d_302", "register_marching", [&] {
        heatMarching<<<dim3(blocksFor(inner, 32), inner / 4), dim3(32, 4)>>>(field, next, n);
    });
    release(field, next);

    auto centred = [](size_t i, uint32_t r) { return unit(i, r) - 0.5f; };
    auto* in = upload<float>(kBatch * kChannels * kIn * kIn, unit);
    auto* weights = upload<float>(kMaps * kChannels * kTaps * kTaps, centred);
    auto* out = zeros<float>(kBatch * kMaps * kOut * kOut);
    const int spans = blocksFor(kOut * kOut, 128);
    timed("conv_layer_5x5_96_to_128", "one_map_per_thread",
          [&] { convLayer<1><<<dim3(spans, kMaps, kBatch), 128>>>(in, weights, out); });
    timed("conv_layer_5x5_96_to_128", "eight_maps_per_thread",
          [&] { convLayer<8><<<dim3(spans, kMaps / 8, kBatch), 128>>>(in, weights, out); });
    release(in, weights, out);
}
