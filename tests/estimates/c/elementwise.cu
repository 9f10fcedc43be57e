// Elementwise kernels: image blending, bias with GELU, and a particle position update.
#include "inputs.cuh"

#include <cstdint>

__device__ uint8_t blend(uint8_t a, uint8_t b) { return (77 * a + 179 * b) >> 8; }

__global__ void blendBytes(const uint8_t* a, const uint8_t* b, uint8_t* out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = blend(a[i], b[i]);
}

__global__ void blendPixels(const uchar4* a, const uchar4* b, uchar4* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    uchar4 p = a[i], q = b[i];
    out[i] = make_uchar4(blend(p.x, q.x), blend(p.y, q.y), blend(p.z, q.z), blend(p.w, q.w));
}

__device__ float gelu(float x) { return 0.5f * x * (1.0f + erff(x * 0.70710678f)); }

__global__ void geluFlat(const float* in, const float* bias, float* out, int rows, int cols) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < rows * cols) out[i] = gelu(in[i] + bias[i % cols]);
}

__global__ void geluThreadRows(const float* in, const float* bias, float* out, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    for (int c = 0; c < cols; ++c) out[row * cols + c] = gelu(in[row * cols + c] + bias[c]);
}

__global__ void geluVectors(const float4* in, const float4* bias, float4* out, int quads) {
    for (int c = threadIdx.x; c < quads; c += blockDim.x) {
        float4 x = in[blockIdx.x * quads + c], b = bias[c];
        out[blockIdx.x * quads + c] =
            make_float4(gelu(x.x + b.x), gelu(x.y + b.y), gelu(x.z + b.z), gelu(x.w + b.w));
    }
}

// Six values per particle, position then velocity; the steps choose the layout.
__global__ void drift(const double* state, double* out, int n, int particleStep, int fieldStep) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const double* p = state + i * particleStep;
    for (int axis = 0; axis < 3; ++axis)
        out[axis * n + i] = p[axis * fieldStep] + 0.01 * p[(axis + 3) * fieldStep];
}

int main() {
    const int pixels = 7680 * 4320, bytes = 4 * pixels;
    auto* a = upload<uchar4>(
        pixels, [](size_t, uint32_t r) { return make_uchar4(r >> 16, r >> 8, r, 255); });
    auto* b = upload<uchar4>(
        pixels, [](size_t i, uint32_t r) { return make_uchar4(i, r >> 12, r >> 4, 255); });
    auto* mixed = zeros<uchar4>(pixels);
    auto raw = [](uchar4* p) { return reinterpret_cast<uint8_t*>(p); };
    timed("blend_rgba_8k", "one_block",
          [&] { blendBytes<<<1, 512>>>(raw(a), raw(b), raw(mixed), bytes); });
    timed("blend_rgba_8k", "thread_per_byte",
          [&] { blendBytes<<<blocksFor(bytes, 128), 128>>>(raw(a), raw(b), raw(mixed), bytes); });
    timed("blend_rgba_8k", "thread_per_pixel",
          [&] { blendPixels<<<blocksFor(pixels, 256), 256>>>(a, b, mixed, pixels); });
    release(a, b, mixed);

    const int rows = 1100, cols = 3072;
    auto* in = upload<float>(rows * cols, [](size_t i, uint32_t r) { return 6 * unit(i, r) - 3; });
    auto* bias = upload<float>(cols, unit);
    auto* out = zeros<float>(rows * cols);
    auto quads = [](float* p) { return reinterpret_cast<float4*>(p); };
    timed("bias_gelu_1100x3072", "thread_per_row",
          [&] { geluThreadRows<<<blocksFor(rows, 64), 64>>>(in, bias, out, rows, cols); });
    timed("bias_gelu_1100x3072", "flat",
          [&] { geluFlat<<<blocksFor(rows * cols, 256), 256>>>(in, bias, out, rows, cols); });
    timed("bias_gelu_1100x3072", "float4_rows",
          [&] { geluVectors<<<rows, 192>>>(quads(in), quads(bias), quads(out), cols / 4); });
    release(in, bias, out);

    const int n = 4500007;
    auto field = [](size_t particle, size_t f) { return (particle * 31 + f * 17) % 1009 * 1e-3; };
    auto* records = upload<double>(6 * n, [&](size_t i, uint32_t) { return field(i / 6, i % 6); });
    auto* planes = upload<double>(6 * n, [&](size_t i, uint32_t) { return field(i % n, i / n); });
    auto* moved = zeros<double>(3 * n);
    timed("particle_drift_4m5", "records_block_32",
          [&] { drift<<<blocksFor(n, 32), 32>>>(records, moved, n, 6, 1); });
    timed("particle_drift_4m5", "planes_block_512",
          [&] { drift<<<blocksFor(n, 512), 512>>>(planes, moved, n, 1, n); });
    release(records, planes, moved);
}
