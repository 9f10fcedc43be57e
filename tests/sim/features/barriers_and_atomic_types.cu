#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>

#include "support.cuh"

constexpr int kThreads = 96;

// Each round turns the ring by one. The last warp leaves after the first.
__global__ void turn(int* ring) {
    __shared__ int cells[kThreads];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    const int me = threadIdx.x;
    if (me == 0) init(&barrier, kThreads);
    __pipeline_memcpy_async(&cells[me], &ring[me], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    for (int round = 0; round < 3; ++round) {
        if (round == 1 && me >= 64) return barrier.arrive_and_drop();
        const int next = cells[(me + 1) % kThreads];
        barrier.wait(barrier.arrive());
        cells[me] = next;
        barrier.arrive_and_wait();
    }
    ring[me] = cells[me];
}

__device__ cuda::atomic<bool, cuda::thread_scope_device> ready;

__global__ void count(int* totals, float* least) {
    cuda::atomic_ref<int, cuda::thread_scope_device> sum(totals[0]), greatest(totals[1]);
    sum += threadIdx.x;
    greatest.fetch_max(40 - static_cast<int>(threadIdx.x), cuda::memory_order_relaxed);
    cuda::atomic_ref<float>(*least).fetch_min(-0.5f * threadIdx.x);
    if (threadIdx.x == 64) {
        totals[2] = 42;
        ready.store(true, cuda::memory_order_release);
    } else if (threadIdx.x == 0) {
        ready.wait(false, cuda::memory_order_acquire);
        totals[3] = totals[2] + 1;
    }
}

int main() {
    const Array<int> ring(kThreads, kThreads), totals(4);
    const Array<float> least(1);
    turn<<<1, kThreads>>>(ring);
    count<<<1, kThreads>>>(totals, least);
    ring.show("ring");
    totals.show("totals");
    least.show("least");

    cuda::std::atomic<long> onHost(5);
    for (int i = 0; i < 40; ++i) --onHost;
    printf("%ld\n", onHost.load());
}
