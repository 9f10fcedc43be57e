// Elementwise maps: colour to gray, a bias with GELU, and a triad of doubles.
#include "inputs.cuh"

__device__ unsigned luma(unsigned r, unsigned g, unsigned b) {
    return (77 * r + 150 * g + 29 * b) >> 8;
}

template <bool threadsGoDown>
__global__ void grayPixel(const unsigned char* rgb, unsigned char* gray, int width, int height) {
    int fast = blockIdx.x * blockDim.x + threadIdx.x, slow = blockIdx.y * blockDim.y + threadIdx.y;
    int x = threadsGoDown ? slow : fast, y = threadsGoDown ? fast : slow;
    if (x >= width || y >= height) return;
    int i = y * width + x;
    gray[i] = luma(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
}

// Four pixels are three words in and one word out.
__global__ void grayWords(const uchar4* rgb, uchar4* gray, int quads) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= quads) return;
    uchar4 a = rgb[3 * i], b = rgb[3 * i + 1], c = rgb[3 * i + 2];
    gray[i] = make_uchar4(luma(a.x, a.y, a.z), luma(a.w, b.x, b.y), luma(b.z, b.w, c.x),
                          luma(c.y, c.z, c.w));
}

__device__ float gelu(float x) { return 0.5f * x * (1.0f + erff(0.70710678f * x)); }

__global__ void biasGelu(const float* in, const float* bias, float* out, int count, int columns) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        out[i] = gelu(in[i] + bias[i % columns]);
}

__global__ void triad(const double* a, const double* b, double* out, double scale, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = a[i] + scale * b[i];
}

__global__ void triadChunks(const double* a, const double* b, double* out, double scale, int count,
                            int chunk) {
    int begin = (blockIdx.x * blockDim.x + threadIdx.x) * chunk, end = min(begin + chunk, count);
    for (int i = begin; i < end; ++i) out[i] = a[i] + scale * b[i];
}

static void runGray() {
    const int width = 7680, height = 4320, pixels = width * height;
    auto* rgb = filled<unsigned char>(3 * pixels, [](size_t) { return nextRandom() >> 24; });
    auto* gray = allocate<unsigned char>(pixels);
    dim3 block(32, 8);
    timed("rgb_to_gray_8k", "threads_across", [&] {
        grayPixel<false>
            <<<dim3(ceilDiv(width, 32), ceilDiv(height, 8)), block>>>(rgb, gray, width, height);
    });
    timed("rgb_to_gray_8k", "threads_down", [&] {
        grayPixel<true>
            <<<dim3(ceilDiv(height, 32), ceilDiv(width, 8)), block>>>(rgb, gray, width, height);
    });
    timed("rgb_to_gray_8k", "four_pixels", [&] {
        grayWords<<<ceilDiv(pixels / 4, 256), 256>>>((const uchar4*)rgb, (uchar4*)gray, pixels / 4);
    });
    cudaFree(rgb);
    cudaFree(gray);
}

static void runGelu() {
    const int columns = 3000, count = 1200 * columns;
    float* in = filled<float>(count, [](size_t i) { return 6 * randomUnit(i) - 3; });
    float* bias = filled<float>(columns, randomUnit);
    float* out = allocate<float>(count);
    timed("bias_gelu_1200x3000", "full_grid",
          [&] { biasGelu<<<ceilDiv(count, 128), 128>>>(in, bias, out, count, columns); });
    timed("bias_gelu_1200x3000", "twelve_blocks",
          [&] { biasGelu<<<12, 256>>>(in, bias, out, count, columns); });
    cudaFree(in);
    cudaFree(bias);
    cudaFree(out);
}

static void runTriad() {
    const int count = 21000001, chunk = 100;
    double* a = filled<double>(count, randomUnit);
    double* b = filled<double>(count, randomUnit);
    double* out = allocate<double>(count);
    timed("triad_double_21m", "block_384",
          [&] { triad<<<ceilDiv(count, 384), 384>>>(a, b, out, 1.5, count); });
    timed("triad_double_21m", "block_16",
          [&] { triad<<<ceilDiv(count, 16), 16>>>(a, b, out, 1.5, count); });
    timed("triad_double_21m", "chunk_per_thread",
          [&] { triadChunks<<<ceilDiv(count, 128 * chunk), 128>>>(a, b, out, 1.5, count, chunk); });
    cudaFree(a);
    cudaFree(b);
    cudaFree(out);
}

int main() {
    runGray();
    runGelu();
    runTriad();
}
