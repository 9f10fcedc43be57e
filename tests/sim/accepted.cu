// Code that is close to breaking CUDA's rules, and that nvcc builds.
#include <cuda.h>
#include <stdio.h>

#include <algorithm>
#include <initializer_list>
#include <utility>
#include <vector>

// ---- Functions

float hostOnly(float x) { return x; }
int twice(int x) { return 2 * x; }
__device__ float twice(float x) { return 2 * x; }
__device__ float declaredFirst(float x);
float declaredFirst(float x) { return x; }

template <typename Value>
__host__ __device__ Value onlyWarned(Value x) {
    return hostOnly(x);
}

template <typename Value>
__device__ Value neverUsed(Value x) {
    return x.hostOnly();
}

template <typename Step>
__host__ __device__ float applyTo(Step step, float x) {
    return step(x);
}

__device__ int time(int ticks, int rate) { return ticks / rate; }
void atomicAdd(std::vector<int>& log, int entry) { log.push_back(entry); }

// ---- Classes

struct Scale {
    __host__ __device__ Scale(float by = 1) : factor{by} {}
    __device__ float operator()(float x) const;
    float onHost(float x) const { return hostOnly(x) * factor; }
    float factor;
};
__device__ float Scale::operator()(float x) const { return x * factor; }

struct Implicit {
    Scale scale;
    int count = 3;
};

struct Defaulted {
    Defaulted() = default;
    Scale scale;
};

struct CopiedOnHost {
    CopiedOnHost() {}
    CopiedOnHost(const CopiedOnHost& other) : value(other.value) {}
    ~CopiedOnHost() {}
    int value = 0;
};

// ---- Variables

const int kWidth = 4;
const float kHalf = 0.5f;
constexpr dim3 kBlock(4, 4);
constexpr int kSizes[] = {1, 2};
int total;
__device__ int counter;
__constant__ float atTheLimit[16384];

// ---- Kernels

// NOLINTNEXTLINE(performance-unnecessary-value-param): the host makes the copy
__global__ void functions(float* out, CopiedOnHost copied) {
    using namespace std;
    const auto square = [](auto x) { return twice(x) * x; };
    float sum = square(out[0]) + declaredFirst(1) + applyTo(Scale(2), 1) + time(4, 2);
    sum += max(sum, 1.0f) + min(1, copied.value) + std::sqrt(sum) + std::abs(sum) + std::pow(2, 3);
    sum += sqrtf(copied.value) + fmaxf(sum, 0) + pow(sum, 2) + fmax(sum, 0.0f);
    // NOLINTNEXTLINE(performance-move-const-arg): a kernel may call std::move
    for (const float x : {1.0f, 2.0f}) sum += std::move(x);
    Implicit implicit;
    Defaulted defaulted;
    float* cells = static_cast<float*>(malloc(8));
    memcpy(cells, out, 8);
    out[0] = sum + implicit.scale(cells[0]) + defaulted.scale(1);
    free(cells);
    printf("%u\n", uint32_t{1});
}

template <int kTile>
__global__ void variables(float* out) {
    __shared__ float tile[kTile][kTile];
    __shared__ float unused[20000];
    float row[kWidth] = {kHalf};
    int total = sizeof(kSizes) + kBlock.x;
    dim3 blockIdx(1, 1);
    blockIdx.x = total;
    tile[0][threadIdx.x ^ 2] = row[0] + atTheLimit[blockIdx.x] + counter;
    out[0] = tile[0][0];
}

__global__ void clear(float* out) { out[0] = 0; }

// ---- The host

void launch(void (*twice)(float*), float* out) { twice<<<1, 1>>>(out); }

int main(int count, char**) {
    float lengths[count];
    float* out = lengths;
    std::vector<int> log;
    atomicAdd(log, twice(total));
    log.clear();
    const dim3 blockDim(4), gridDim(blockDim.x);
    functions<<<gridDim, blockDim>>>(out, CopiedOnHost());
    variables<8><<<std::max(count, 1), 1>>>(out);
    launch(clear, out);
    return applyTo([](float x) { return x; }, onlyWarned(Scale().onHost(0)));
}
