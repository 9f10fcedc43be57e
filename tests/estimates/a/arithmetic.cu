// Compute-heavy kernels: gravity between bodies, the Mandelbrot set, and Fourier series.
#include "inputs.cuh"

__global__ void gravityPow(const float4* bodies, float4* pulls, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 me = bodies[i], pull = {};
    for (int j = 0; j < n; ++j) {
        float4 other = bodies[j];
        float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
        float scale = other.w / pow(dx * dx + dy * dy + dz * dz + 0.01, 1.5);
        pull.x += dx * scale;
        pull.y += dy * scale;
        pull.z += dz * scale;
    }
    pulls[i] = pull;
}

// n is a multiple of the 128 threads in a block.
__global__ void gravityTiled(const float4* bodies, float4* pulls, int n) {
    __shared__ float4 tile[128];
    int i = blockIdx.x * 128 + threadIdx.x;
    float4 me = bodies[i], pull = {};
    for (int base = 0; base < n; base += 128) {
        tile[threadIdx.x] = bodies[base + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < 128; ++j) {
            float dx = tile[j].x - me.x, dy = tile[j].y - me.y, dz = tile[j].z - me.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
            float scale = tile[j].w * inverse * inverse * inverse;
            pull.x += dx * scale;
            pull.y += dy * scale;
            pull.z += dz * scale;
        }
        __syncthreads();
    }
    pulls[i] = pull;
}

template <typename Real>
__device__ int escapeTime(int x, int y, int side, int limit) {
    Real startRe = Real(3) * x / side - Real(2), startIm = Real(3) * y / side - Real(1.5);
    Real re = 0, im = 0;
    int steps = 0;
    while (steps < limit && re * re + im * im <= Real(4)) {
        Real next = re * re - im * im + startRe;
        im = Real(2) * re * im + startIm;
        re = next;
        ++steps;
    }
    return steps;
}

template <typename Real>
__global__ void mandelbrotPerPixel(int* image, int side, int limit) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < side && y < side) image[y * side + x] = escapeTime<Real>(x, y, side, limit);
}

__global__ void mandelbrotPerRow(int* image, int side, int limit) {
    int y = blockIdx.x * blockDim.x + threadIdx.x;
    if (y >= side) return;
    for (int x = 0; x < side; ++x) image[y * side + x] = escapeTime<float>(x, y, side, limit);
}

// Even elements get a sine series, odd elements a cosine series.
__global__ void seriesDivergent(const float* angles, float* out, int n, int terms) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float angle = angles[i], sum = 0.0f;
    if (i % 2 == 0) {
        for (int k = 1; k <= terms; ++k) sum += sinf(k * angle) / k;
    } else {
        for (int k = 1; k <= terms; ++k) sum += cosf(k * angle) / (k * k);
    }
    out[i] = sum;
}

template <bool kFast>
__global__ void seriesPaired(const float2* angles, float2* out, int pairs, int terms) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pairs) return;
    float2 angle = angles[i], sum = {};
    for (int k = 1; k <= terms; ++k) {
        if constexpr (kFast) {
            float inverse = __fdividef(1.0f, k);
            sum.x += __sinf(k * angle.x) * inverse;
            sum.y += __cosf(k * angle.y) * inverse * inverse;
        } else {
            sum.x += sinf(k * angle.x) / k;
            sum.y += cosf(k * angle.y) / (k * k);
        }
    }
    out[i] = sum;
}

int main() {
    auto unit = [](unsigned r) { return r / 16777216.0f; };
    const int count = 24576, side = 2048, limit = 500, n = 1 << 20, terms = 48;
    auto* bodies = reinterpret_cast<float4*>(deviceArray<float>(4 * count, unit));
    float* angles = deviceArray<float>(n, unit);
    float4* pulls = nullptr;
    int* image = nullptr;
    float* sums = nullptr;
    check(cudaMalloc(&pulls, count * sizeof(float4)));
    check(cudaMalloc(&image, side * side * sizeof(int)));
    check(cudaMalloc(&sums, n * sizeof(float)));

    timed("gravity_24k", "double_pow",
          [&] { gravityPow<<<count / 256, 256>>>(bodies, pulls, count); });
    timed("gravity_24k", "tiled_rsqrt",
          [&] { gravityTiled<<<count / 128, 128>>>(bodies, pulls, count); });

    const dim3 grid(side / 16, side / 16), block(16, 16);
    timed("mandelbrot_2048", "float",
          [&] { mandelbrotPerPixel<float><<<grid, block>>>(image, side, limit); });
    timed("mandelbrot_2048", "double",
          [&] { mandelbrotPerPixel<double><<<grid, block>>>(image, side, limit); });
    timed("mandelbrot_2048", "thread_per_row",
          [&] { mandelbrotPerRow<<<side / 64, 64>>>(image, side, limit); });

    auto* anglePairs = reinterpret_cast<float2*>(angles);
    auto* sumPairs = reinterpret_cast<float2*>(sums);
    timed("fourier_series_1m", "divergent",
          [&] { seriesDivergent<<<n / 256, 256>>>(angles, sums, n, terms); });
    timed("fourier_series_1m", "paired",
          [&] { seriesPaired<false><<<n / 512, 256>>>(anglePairs, sumPairs, n / 2, terms); });
    timed("fourier_series_1m", "paired_intrinsics",
          [&] { seriesPaired<true><<<n / 512, 256>>>(anglePairs, sumPairs, n / 2, terms); });

    cudaFree(bodies);
    cudaFree(angles);
    cudaFree(pulls);
    cudaFree(image);
    cudaFree(sums);
}
