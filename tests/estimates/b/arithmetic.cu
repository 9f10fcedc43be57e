// Compute-bound kernels: gravity, the Mandelbrot set, a Fourier series and Hamming distances.
#include "inputs.cuh"

__global__ void gravityPlain(const float4* bodies, float4* pulls, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    float4 mine = bodies[i], pull = {};
    for (int j = 0; j < count; ++j) {
        float4 other = bodies[j];
        float dx = other.x - mine.x, dy = other.y - mine.y, dz = other.z - mine.z;
        float scale = other.w / powf(dx * dx + dy * dy + dz * dz + 1e-4f, 1.5f);
        pull = make_float4(pull.x + dx * scale, pull.y + dy * scale, pull.z + dz * scale, 0);
    }
    pulls[i] = pull;
}

// `count` is a multiple of the block's 128 threads.
__global__ void gravityTiled(const float4* bodies, float4* pulls, int count) {
    __shared__ float4 tile[128];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 mine = bodies[i], pull = {};
    for (int base = 0; base < count; base += 128) {
        tile[threadIdx.x] = bodies[base + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < 128; ++j) {
            float4 other = tile[j];
            float dx = other.x - mine.x, dy = other.y - mine.y, dz = other.z - mine.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-4f);
            float scale = other.w * inverse * inverse * inverse;
            pull = make_float4(pull.x + dx * scale, pull.y + dy * scale, pull.z + dz * scale, 0);
        }
        __syncthreads();
    }
    pulls[i] = pull;
}

// A `spread` coprime to the pixel count sends neighbouring threads to distant pixels.
__global__ void mandelbrot(int* steps, int width, int height, int limit, int spread) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= width * height) return;
    int pixel = (long long)thread * spread % (width * height), step = 0;
    double cx = -2.1 + 3.0 * (pixel % width) / width, cy = -1.1 + 2.2 * (pixel / width) / height;
    for (double x = 0, y = 0; step < limit && x * x + y * y <= 4; ++step) {
        double nextX = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = nextX;
    }
    steps[pixel] = step;
}

constexpr int kTerms = 48;
__constant__ float amplitudes[kTerms];

template <bool intrinsic>
__global__ void fourier(const float* phases, float* out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    float phase = phases[i], sum = 0;
    for (int k = 0; k < kTerms; ++k)
        sum += amplitudes[k] * (intrinsic ? __sinf((k + 1) * phase) : sinf((k + 1) * phase));
    out[i] = sum;
}

__device__ int countBits(unsigned word) {
    int bits = 0;
    for (unsigned mask = 1; mask != 0; mask <<= 1) bits += (word & mask) != 0;
    return bits;
}

template <bool intrinsic>
__global__ void nearestCode(const uint2* queries, const uint2* codes, int* nearest, int count,
                            int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    uint2 query = queries[i];
    int best = 65, bestIndex = 0;
    for (int j = 0; j < size; ++j) {
        unsigned low = query.x ^ codes[j].x, high = query.y ^ codes[j].y;
        int distance = intrinsic ? __popc(low) + __popc(high) : countBits(low) + countBits(high);
        if (distance < best) {
            best = distance;
            bestIndex = j;
        }
    }
    nearest[i] = bestIndex;
}

int main() {
    const int bodyCount = 64000;
    float4* bodies = filled<float4>(bodyCount, [](size_t i) {
        return float4{randomUnit(i), randomUnit(i), randomUnit(i), randomUnit(i)};
    });
    float4* pulls = allocate<float4>(bodyCount);
    timed("gravity_64k", "powf",
          [&] { gravityPlain<<<bodyCount / 256, 256>>>(bodies, pulls, bodyCount); });
    timed("gravity_64k", "tiled_rsqrt",
          [&] { gravityTiled<<<bodyCount / 128, 128>>>(bodies, pulls, bodyCount); });
    for (float4* buffer : {bodies, pulls}) cudaFree(buffer);

    const int width = 3000, height = 2200, blocks = ceilDiv(width * height, 256);
    int* steps = allocate<int>(width * height);
    timed("mandelbrot_double_3000x2200", "in_order",
          [&] { mandelbrot<<<blocks, 256>>>(steps, width, height, 1500, 1); });
    timed("mandelbrot_double_3000x2200", "scattered",
          [&] { mandelbrot<<<blocks, 256>>>(steps, width, height, 1500, 1234567); });
    cudaFree(steps);

    const int samples = 1500000, sampleBlocks = ceilDiv(samples, 256);
    float series[kTerms];
    for (int k = 0; k < kTerms; ++k) series[k] = 1.0f / (k + 1);
    check(cudaMemcpyToSymbol(amplitudes, series, sizeof(series)));
    float* phases = filled<float>(samples, [](size_t i) { return 6.28f * randomUnit(i) - 3.14f; });
    float* wave = allocate<float>(samples);
    timed("fourier_48_terms", "sinf",
          [&] { fourier<false><<<sampleBlocks, 256>>>(phases, wave, samples); });
    timed("fourier_48_terms", "intrinsic",
          [&] { fourier<true><<<sampleBlocks, 256>>>(phases, wave, samples); });
    for (float* buffer : {phases, wave}) cudaFree(buffer);

    const int queryCount = 200000, codeCount = 5000;
    auto randomCode = [](size_t) { return uint2{nextRandom(), nextRandom()}; };
    uint2 *queries = filled<uint2>(queryCount, randomCode),
          *codes = filled<uint2>(codeCount, randomCode);
    int* nearest = allocate<int>(queryCount);
    timed("hamming_nearest_200k", "bit_loop", [&] {
        nearestCode<false>
            <<<ceilDiv(queryCount, 128), 128>>>(queries, codes, nearest, queryCount, codeCount);
    });
    timed("hamming_nearest_200k", "popcount", [&] {
        nearestCode<true>
            <<<ceilDiv(queryCount, 128), 128>>>(queries, codes, nearest, queryCount, codeCount);
    });
    for (uint2* buffer : {queries, codes}) cudaFree(buffer);
    cudaFree(nearest);
}
