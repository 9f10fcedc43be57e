// What each kind of operation costs: how long it keeps a multiprocessor busy, and its latency.
#include <mma.h>

#include <string>

#include "bench.cuh"

namespace {

constexpr int kUnrolled = 16;

// Each result feeds the next step of its chain. One chain shows the latency, and several keep the
// units busy. `y` is an argument so that the compiler can work out nothing in advance.
template <int kChains, typename T, typename Step>
__global__ void chains(T* result, T y, int rounds, Step step) {
    T x[kChains];
    for (int chain = 0; chain < kChains; ++chain) x[chain] = y + T(chain + threadIdx.x % 2);
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < kUnrolled; ++i) {
            for (T& value : x) value = step(value, y);
        }
    }
    T sum = 0;
    for (const T value : x) sum += value;
    if (sum == T(-1)) *result = sum;
}

template <typename T, typename Step>
void measure(const Gpu& gpu, const std::string& name, T y, Step step) {
    constexpr int kChains = 2;
    T* result = reinterpret_cast<T*>(gpu.memory);
    const auto busy = [&](int n) {
        chains<kChains><<<gpu.fullGrid(), kBlock>>>(result, y, n, step);
    };
    const auto alone = [&](int n) { chains<1><<<1, kWarp>>>(result, y, n, step); };
    report((name + ".cycles").c_str(), gpu.cyclesEachWarp(100, busy) / kUnrolled / kChains);
    report((name + ".latency").c_str(), gpu.cyclesEach(1000, alone) / kUnrolled);
}

// The functions that floats and doubles both have. Each step settles on an ordinary number.
template <typename T>
void measureFunctions(const Gpu& gpu, const std::string& type) {
    const T y = 0.5;
    measure(gpu, type, y, [] __device__(T x, T y) { return x * y + y; });
    measure(gpu, type + "_divide", y, [] __device__(T x, T y) { return y / x; });
    measure(gpu, type + "_sqrt", y, [] __device__(T x, T) { return sqrt(x); });
    measure(gpu, type + "_exp", y, [] __device__(T x, T) { return exp(-x); });
    measure(gpu, type + "_log", y, [] __device__(T x, T) { return log(x + 2); });
    measure(gpu, type + "_sin", y, [] __device__(T x, T) { return cos(x); });
    measure(gpu, type + "_tanh", y, [] __device__(T x, T y) { return tanh(x + y); });
    measure(gpu, type + "_pow", y, [] __device__(T x, T y) { return pow(x + y, y); });
}

template <int kChains>
__global__ void tileProducts(float* result, int rounds) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> sums[kChains];
    load_matrix_sync(a, reinterpret_cast<const half*>(result), 16);
    load_matrix_sync(b, reinterpret_cast<const half*>(result), 16);
    for (int i = 0; i < kChains; ++i)
        load_matrix_sync(sums[i], result + 256 * i, 16, mem_row_major);
    for (int round = 0; round < rounds; ++round) {
        for (auto& sum : sums) mma_sync(sum, a, b, sum);
    }
    for (int i = 0; i < kChains; ++i)
        store_matrix_sync(result + 256 * i, sums[i], 16, mem_row_major);
}

__global__ void testedLoop(float* result, float x, int rounds) {
    int round = 0;
    for (; x < 1 && round < rounds; ++round) x = x * 0.5F + 0.1F;
    if (x < 0) *result = static_cast<float>(round);
}

__global__ void barriers(int rounds) {
    for (int round = 0; round < rounds; ++round) __syncthreads();
}

}  // namespace

void measureArithmetic(const Gpu& gpu) {
    using Long = unsigned long long;
    measureFunctions<float>(gpu, "float");
    measureFunctions<double>(gpu, "double");
    measure(gpu, "integer", 3U, [] __device__(unsigned x, unsigned y) { return x * x + y; });
    measure(gpu, "integer_divide", 1000, [] __device__(int x, int y) { return 1000 * y / x; });
    measure(gpu, "long_divide", Long{1000}, [] __device__(Long x, Long y) { return 1000 * y / x; });
    measure(gpu, "special", 0.5F, [] __device__(float x, float) { return __cosf(x); });
    measure(gpu, "shuffle", 1, [] __device__(int x, int y) { return __shfl_down_sync(~0U, x, y); });

    const int grid = gpu.fullGrid();
    float* memory = gpu.memory;
    const auto products = [&](int n) { tileProducts<2><<<grid, kBlock>>>(memory, n); };
    report("tile_product.cycles", gpu.cyclesEachWarp(1000, products) / 2);
    report("tile_product.latency",
           gpu.cyclesEach(10000, [&](int n) { tileProducts<1><<<1, kWarp>>>(memory, n); }));
    report("barrier.cycles",
           gpu.cyclesEachWarp(1000, [&](int n) { barriers<<<grid, kBlock>>>(n); }));
    report("barrier.latency", gpu.cyclesEach(10000, [&](int n) { barriers<<<1, kWarp>>>(n); }));

    const double step = gpu.cyclesEach(1000, [&](int n) {
        chains<1>
            <<<1, kWarp>>>(memory, 0.5F, n, [] __device__(float x, float y) { return x * y + y; });
    }) / kUnrolled;
    const double turn =
        gpu.cyclesEach(10000, [&](int n) { testedLoop<<<1, kWarp>>>(memory, 0.5F, n); });
    report("branch.latency", turn - 2 * step);  // less the arithmetic and the comparison
}
