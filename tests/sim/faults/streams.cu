#include "cases.cuh"

struct Stream {
    explicit Stream(unsigned flags = cudaStreamDefault) {
        cudaStreamCreateWithFlags(&handle, flags);
    }
    ~Stream() { cudaStreamDestroy(handle); }
    operator cudaStream_t() const { return handle; }

    cudaStream_t handle;
};

struct Pinned {
    explicit Pinned(int count) {
        cudaMallocHost(&cells, count * sizeof(float));
        memset(cells, 0, count * sizeof(float));
    }
    ~Pinned() { cudaFreeHost(cells); }

    float* cells;
};

__global__ void twice(const float* in, float* out) {
    // noEventBetweenStreams: error race across-streams
    // nonBlockingStream: error race across-streams
    // copyInOtherStream: error race across-streams
    out[threadIdx.x] = 2 * in[threadIdx.x];
}

CASE(noEventBetweenStreams) {
    const Floats first(32), second(32);
    const Stream left, right;
    cudaEvent_t filled;
    cudaEventCreate(&filled);
    fill<<<1, 32, 0, left>>>(first, 32);
    cudaEventRecord(filled, left);
    if (!faulty) cudaStreamWaitEvent(right, filled);
    twice<<<1, 32, 0, right>>>(first, second);
}

CASE(nonBlockingStream) {
    const Floats first(32), second(32);
    const Stream stream(faulty ? cudaStreamNonBlocking : cudaStreamDefault);
    fill<<<1, 32>>>(first, 32);
    twice<<<1, 32, 0, stream>>>(first, second);
}

CASE(copyInOtherStream) {
    const Floats first(64), second(64);
    const Pinned host(64);
    const Stream streams[2];
    for (int half = 0; half < 2; ++half) {
        cudaMemcpyAsync(first + 32 * half, host.cells + 32 * half, 32 * sizeof(float),
                        cudaMemcpyHostToDevice, streams[half]);
        twice<<<1, 32, 0, streams[faulty ? 0 : half]>>>(first + 32 * half, second + 32 * half);
    }
}

CASE(copyOvertakesKernel) {
    const Floats floats(32);
    const Pinned host(32);
    const Stream left, right;
    fill<<<1, 32, 0, left>>>(floats, 32);
    const cudaStream_t stream = faulty ? right : left;
    // copyOvertakesKernel: error race across-streams
    cudaMemcpyAsync(host.cells, floats, 32 * sizeof(float), cudaMemcpyDeviceToHost, stream);
}

CASE(waitsForOtherStream) {
    const Pinned host(64);
    const Stream left, right;
    fill<<<1, 32, 0, left>>>(host.cells, 32);
    fill<<<1, 32, 0, right>>>(host.cells + 32, 32);
    cudaStreamSynchronize(faulty ? right : left);
    host.cells[0] += 1;  // waitsForOtherStream: error race missing-synchronize
}

CASE(refillsTooSoon) {
    const Floats floats(32);
    const Pinned host(64);
    cudaMemcpyAsync(floats, host.cells, 32 * sizeof(float), cudaMemcpyHostToDevice);
    host.cells[faulty ? 31 : 32] = 1;  // refillsTooSoon: error race missing-synchronize
}

CASE(deviceCopyAsWait) {
    const Floats first(32), second(32);
    const Pinned host(32);
    float plain = 0;
    fill<<<1, 32>>>(host.cells, 32);
    cudaMemcpy(faulty ? second : &plain, first, sizeof(float), cudaMemcpyDefault);
    host.cells[0] += 1;  // deviceCopyAsWait: error race missing-synchronize
}

CASE(destroyedStream) {
    const Floats floats(32);
    cudaStream_t stream = nullptr;
    if (faulty) stream = Stream();
    fill<<<1, 32, 0, stream>>>(floats, 32);  // destroyedStream: error use-after-free bad-stream
}
