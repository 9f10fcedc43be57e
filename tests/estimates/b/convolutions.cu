// Neighbourhood operations: an image filter, a network layer, a 3D stencil and a median.
#include "inputs.cuh"

constexpr int kRadius = 4, kSide = 2 * kRadius + 1;
__constant__ float filterTaps[kSide * kSide];

__global__ void filterGlobal(const float* in, const float* taps, float* out, int width,
                             int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int j = 0; j < kSide; ++j)
        for (int i = 0; i < kSide; ++i) {
            int u = x + i - kRadius, v = y + j - kRadius;
            if (u >= 0 && u < width && v >= 0 && v < height)
                sum += in[v * width + u] * taps[j * kSide + i];
        }
    out[y * width + x] = sum;
}

// A 32 x 32 block loads a tile, and its inner threads compute.
__global__ void filterTiled(const float* in, float* out, int width, int height) {
    __shared__ float tile[32][32];
    constexpr int inner = 32 - 2 * kRadius;
    int tx = int(threadIdx.x) - kRadius, ty = int(threadIdx.y) - kRadius;
    int x = blockIdx.x * inner + tx, y = blockIdx.y * inner + ty;
    bool inside = x >= 0 && x < width && y >= 0 && y < height;
    tile[threadIdx.y][threadIdx.x] = inside ? in[y * width + x] : 0;
    __syncthreads();
    if (!inside || tx < 0 || tx >= inner || ty < 0 || ty >= inner) return;
    float sum = 0;
    for (int j = 0; j < kSide; ++j)
        for (int i = 0; i < kSide; ++i) sum += tile[ty + j][tx + i] * filterTaps[j * kSide + i];
    out[y * width + x] = sum;
}

// An unpadded 3 x 3 layer with ReLU; each thread computes `maps` output maps.
template <int maps>
__global__ void layer(const float* __restrict__ in, const float* __restrict__ weights, float* out,
                      int channels, int side) {
    int outSide = side - 2, area = outSide * outSide, pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= area) return;
    int x = pixel % outSide, y = pixel / outSide, first = blockIdx.y * maps, image = blockIdx.z;
    float sum[maps] = {};
    for (int c = 0; c < channels; ++c)
        for (int tap = 0; tap < 9; ++tap) {
            float value = in[((image * channels + c) * side + y + tap / 3) * side + x + tap % 3];
            for (int m = 0; m < maps; ++m)
                sum[m] += value * weights[((first + m) * channels + c) * 9 + tap];
        }
    for (int m = 0; m < maps; ++m)
        out[(image * gridDim.y * maps + first + m) * area + pixel] = fmaxf(sum[m], 0);
}

// Each thread marches through `depth` planes of the interior.
__global__ void heat(const double* in, double* out, int n, int depth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1,
        y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (x >= n - 1 || y >= n - 1) return;
    int begin = blockIdx.z * depth + 1, end = min(begin + depth, n - 1),
        i = (begin * n + y) * n + x;
    double below = in[i - n * n], centre = in[i];
    for (int z = begin; z < end; ++z, i += n * n) {
        double above = in[i + n * n];
        out[i] =
            0.4 * centre + 0.1 * (below + above + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
        below = centre;
        centre = above;
    }
}

template <bool branchFree>
__global__ void median(const unsigned char* in, unsigned char* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int sorted[9];
#pragma unroll
    for (int i = 0; i < 9; ++i) {
        int u = min(max(x + i % 3 - 1, 0), width - 1), v = min(max(y + i / 3 - 1, 0), height - 1);
        int value = in[v * width + u], j = i;
        if (branchFree) {
            for (int p = 0; p < i; ++p) {
                int low = min(sorted[p], value);
                value = max(sorted[p], value);
                sorted[p] = low;
            }
        } else {
            for (; j > 0 && sorted[j - 1] > value; --j) sorted[j] = sorted[j - 1];
        }
        sorted[j] = value;
    }
    out[y * width + x] = sorted[4];
}

int main() {
    const int width = 5000, height = 3500, n = 270;
    float *image = filled<float>(width * height, randomUnit),
          *result = allocate<float>(width * height);
    float* taps = filled<float>(kSide * kSide, randomUnit);
    check(cudaMemcpyToSymbol(filterTaps, taps, sizeof(filterTaps), 0, cudaMemcpyDeviceToDevice));
    timed("filter_9x9_5000x3500", "global", [&] {
        filterGlobal<<<dim3(ceilDiv(width, 16), ceilDiv(height, 16)), dim3(16, 16)>>>(
            image, taps, result, width, height);
    });
    timed("filter_9x9_5000x3500", "shared_constant", [&] {
        filterTiled<<<dim3(ceilDiv(width, 24), ceilDiv(height, 24)), dim3(32, 32)>>>(image, result,
                                                                                     width, height);
    });

    const int batch = 40, channels = 48, maps = 96, side = 58, blocks = ceilDiv(56 * 56, 128);
    float* weights =
        filled<float>(maps * channels * 9, [](size_t i) { return randomUnit(i) - 0.5f; });
    timed("conv_layer_48_to_96", "one_map", [&] {
        layer<1><<<dim3(blocks, maps, batch), 128>>>(image, weights, result, channels, side);
    });
    timed("conv_layer_48_to_96", "eight_maps", [&] {
        layer<8><<<dim3(blocks, maps / 8, batch), 128>>>(image, weights, result, channels, side);
    });
    for (float* buffer : {image, result, taps, weights}) cudaFree(buffer);

    double *now = filled<double>(n * n * n, randomUnit), *next = allocate<double>(n * n * n);
    timed("heat_3d_double_270", "narrow_points", [&] {
        heat<<<dim3(ceilDiv(n - 2, 2), ceilDiv(n - 2, 64), n - 2), dim3(2, 64)>>>(now, next, n, 1);
    });
    timed("heat_3d_double_270", "marching", [&] {
        heat<<<dim3(ceilDiv(n - 2, 32), ceilDiv(n - 2, 8), ceilDiv(n - 2, 30)), dim3(32, 8)>>>(
            now, next, n, 30);
    });
    for (double* buffer : {now, next}) cudaFree(buffer);

    auto* noisy = filled<unsigned char>(2560 * 1440, [](size_t) { return nextRandom() >> 24; });
    auto* clean = allocate<unsigned char>(2560 * 1440);
    dim3 grid(2560 / 32, 1440 / 8), block(32, 8);
    timed("median_3x3_1440p", "insertion",
          [&] { median<false><<<grid, block>>>(noisy, clean, 2560, 1440); });
    timed("median_3x3_1440p", "min_max",
          [&] { median<true><<<grid, block>>>(noisy, clean, 2560, 1440); });
    for (unsigned char* buffer : {noisy, clean}) cudaFree(buffer);
}
