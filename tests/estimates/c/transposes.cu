// Data movement: a matrix transpose, an image layout change and a bit-reversal permutation.
#include "inputs.cuh"

#include <cstdint>

__global__ void transposeDirect(const double* in, double* out, int rows, int cols) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < cols && y < rows) out[x * rows + y] = in[y * cols + x];
}

template <int Padding>
__global__ void transposeTiled(const double* in, double* out, int rows, int cols) {
    __shared__ double tile[32][32 + Padding];
    int left = blockIdx.x * 32, top = blockIdx.y * 32, lane = threadIdx.x;
    for (int j = threadIdx.y; j < 32; j += blockDim.y)
        if (left + lane < cols && top + j < rows)
            tile[j][lane] = in[(top + j) * cols + left + lane];
    __syncthreads();
    for (int j = threadIdx.y; j < 32; j += blockDim.y)
        if (top + lane < rows && left + j < cols)
            out[(left + j) * rows + top + lane] = tile[lane][j];
}

__global__ void planarBytes(const uint8_t* in, uint8_t* out, int pixels) {
    int step = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 3 * pixels; i += step)
        out[i % 3 * pixels + i / 3] = in[i];
}

// Three words hold four RGB pixels.
__global__ void planarWords(const uchar4* in, uchar4* out, int quads) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= quads) return;
    uchar4 a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];
    out[i] = make_uchar4(a.x, a.w, b.z, c.y);
    out[quads + i] = make_uchar4(a.y, b.x, b.w, c.z);
    out[2 * quads + i] = make_uchar4(a.z, b.y, c.x, c.w);
}

template <bool Scatter>
__global__ void bitReverse(const float2* in, float2* out, int bits) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, j = __brev(i) >> (32 - bits);
    out[Scatter ? j : i] = in[Scatter ? i : j];
}

int main() {
    const int rows = 6100, cols = 4750;
    auto *matrix = upload<double>(rows * cols, unit), *flipped = zeros<double>(rows * cols);
    const dim3 tiles(blocksFor(cols, 32), blocksFor(rows, 32));
    timed("transpose_double_6100x4750", "direct", [&] {
        transposeDirect<<<dim3(blocksFor(cols, 256), rows), 256>>>(matrix, flipped, rows, cols);
    });
    timed("transpose_double_6100x4750", "unpadded_tile_32x32",
          [&] { transposeTiled<0><<<tiles, dim3(32, 32)>>>(matrix, flipped, rows, cols); });
    timed("transpose_double_6100x4750", "padded_tile_32x8",
          [&] { transposeTiled<1><<<tiles, dim3(32, 8)>>>(matrix, flipped, rows, cols); });
    release(matrix, flipped);

    const int pixels = 3000 * 1800;
    auto* packed = upload<uint8_t>(3 * pixels, [](size_t, uint32_t r) { return r >> 16; });
    auto* planes = zeros<uint8_t>(3 * pixels);
    auto words = [](uint8_t* p) { return reinterpret_cast<uchar4*>(p); };
    timed("rgb_to_planar_3000x1800", "six_blocks",
          [&] { planarBytes<<<6, 96>>>(packed, planes, pixels); });
    timed("rgb_to_planar_3000x1800", "grid_stride_bytes",
          [&] { planarBytes<<<1056, 256>>>(packed, planes, pixels); });
    timed("rgb_to_planar_3000x1800", "four_pixels_per_thread", [&] {
        planarWords<<<blocksFor(pixels / 4, 256), 256>>>(words(packed), words(planes), pixels / 4);
    });
    release(packed, planes);

    const int bits = 24, n = 1 << bits;
    auto* signal = upload<float2>(
        n, [](size_t i, uint32_t r) { return make_float2(unit(i, r), 1 - unit(i, r)); });
    auto* permuted = zeros<float2>(n);
    timed("bit_reversal_16m", "scatter",
          [&] { bitReverse<true><<<n / 256, 256>>>(signal, permuted, bits); });
    timed("bit_reversal_16m", "gather",
          [&] { bitReverse<false><<<n / 256, 256>>>(signal, permuted, bits); });
    release(signal, permuted);
}
