// Each launch is slow for one reason. Its comment gives the limit and the cause that it must be
// told.
constexpr int kCount = 1 << 24;
constexpr int kBlock = 256;
constexpr int kGrid = kCount / kBlock;

__constant__ float table[32];

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <typename Value>
__global__ void copy(const Value* in, Value* out, int count, int stride = 1) {
    for (int i = place(); i < count; i += gridDim.x * blockDim.x)
        out[i] = in[1LL * i * stride % count];
}

template <typename Value>
__global__ void add(const Value* in, Value* out) {
    const Value a = in[place()], b = out[place()];
    Value sum;
    sum.x = a.x + b.x, sum.y = a.y + b.y, sum.z = a.z + b.z, sum.w = a.w + b.w;
    out[place()] = sum;
}

template <typename Value>
__global__ void iterate(float* data, int lanes) {
    Value value = data[place()];
    if (threadIdx.x % 32 < lanes)
        for (int i = 0; i < 500; ++i) value = value * Value(0.3) + 1;
    data[place()] = value;
}

__global__ void sines(float* data) {
    float value = data[place()];
    for (int i = 0; i < 100; ++i) value = __sinf(value);
    data[place()] = value;
}

__global__ void walkShared(float* data, int stride) {
    __shared__ float cells[32 * 64];
    for (int i = threadIdx.x; i < 32 * 64; i += kBlock) cells[i] = i;
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < 32; ++i) sum += cells[threadIdx.x % 32 * stride + i * 33];
    data[place()] = sum;
}

__global__ void scramble(int* places) { places[place()] = place() * 2654435761U % kCount; }

__global__ void gather(const float* in, const int* places, float* out) {
    out[place()] = in[places[place()]];
}

__global__ void lookUp(float* data) { data[place()] = table[threadIdx.x % 32]; }

__global__ void total(const float* in, float* sum) { atomicAdd(sum, in[place()]); }

int main() {
    float *in, *out;
    cudaMalloc(&in, kCount * sizeof(float));
    cudaMalloc(&out, kCount * sizeof(float));
    cudaMemset(in, 0, kCount * sizeof(float));
    auto *in4 = reinterpret_cast<float4*>(in), *out4 = reinterpret_cast<float4*>(out);

    copy<<<1, 32>>>(in, out, 32);                    // launch launch
    add<<<kGrid / 4, kBlock>>>(in4, out4);           // dram dram
    copy<<<kGrid, kBlock>>>(in, out, kCount, 33);    // l2 uncoalesced
    copy<<<kCount / 4, 4>>>(in, out, kCount);        // block-starts small-blocks
    copy<<<kCount / 16, kBlock>>>(in, out, kCount);  // block-starts surplus-threads
    copy<<<4, kBlock>>>(in, out, kCount / 16);       // latency few-blocks
    iterate<float><<<kGrid, kBlock>>>(out, 32);      // arithmetic arithmetic
    iterate<float><<<kGrid, kBlock>>>(out, 4);       // arithmetic divergence
    iterate<double><<<kGrid, kBlock>>>(out, 32);     // doubles doubles
    sines<<<kGrid, kBlock>>>(out);                   // special special
    walkShared<<<kGrid, kBlock>>>(out, 1);           // shared shared
    walkShared<<<kGrid, kBlock>>>(out, 32);          // shared bank-conflicts
    lookUp<<<kGrid, kBlock>>>(out);                  // constant constant
    total<<<kGrid, kBlock>>>(in, out);               // atomics atomics

    int* places;
    cudaMalloc(&places, kCount * sizeof(int));
    scramble<<<kGrid, kBlock>>>(places);         // block-starts block-starts
    gather<<<kGrid, kBlock>>>(in, places, out);  // dram scattered
    cudaFree(places);
    cudaFree(in);
    cudaFree(out);
}
