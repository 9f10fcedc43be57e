// One job of copies and kernels, in one stream or spread over four, from pinned memory.
#include "timed.cuh"

constexpr int kCount = 1 << 24;
constexpr int kParts = 4;

__global__ void iterate(float* values, int rounds) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = values[i];
    for (int round = 0; round < rounds; ++round) value = value * 0.5f + 1;
    values[i] = value;
}

void roundTrip(float* host, float* device, int count, cudaStream_t stream) {
    cudaMemcpyAsync(device, host, count * sizeof(float), cudaMemcpyHostToDevice, stream);
    iterate<<<count / 256, 256, 0, stream>>>(device, 3000);
    cudaMemcpyAsync(host, device, count * sizeof(float), cudaMemcpyDeviceToHost, stream);
}

int main() {
    float *host, *device;
    check(cudaMallocHost(&host, kCount * sizeof(float)));
    check(cudaMalloc(&device, kCount * sizeof(float)));
    std::fill_n(host, kCount, 1.0f);
    cudaStream_t streams[kParts];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

    timed("round_trip", "one_stream", [&] { roundTrip(host, device, kCount, nullptr); });
    timed("round_trip", "four_streams", [&] {
        constexpr int kPart = kCount / kParts;
        for (int part = 0, first = 0; part < kParts; ++part, first += kPart)
            roundTrip(host + first, device + first, kPart, streams[part]);
    });

    for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
    cudaFree(device);
    cudaFreeHost(host);
}
