#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "support.cuh"

// Adds up the bits of many results, each of which is rounded exactly.
template <typename Half>
__global__ void arithmetic(unsigned* sums) {
    const auto add = [&](int which, Half result) {
        unsigned short bits;
        memcpy(&bits, &result, sizeof bits);
        atomicAdd(&sums[which], bits * (threadIdx.x + 1));
    };
    const float seed = __uint_as_float(0x33000000 + threadIdx.x * 0x151357);
    const Half a = seed, b = 3.3f - threadIdx.x, c = threadIdx.x;
    add(0, a);
    add(1, a + b);
    add(2, __hmul(a, b));
    add(3, __hfma(a, b, c));
    add(4, __hmax(-a, b));
    add(5, __hadd_sat(a, 0.25f));
    add(6, a < c ? hfloor(a) : __habs(b));
    add(7, __shfl_xor_sync(~0U, a, 5));
}

__global__ void pairs(const half2* input, half2* squares, half* total, float* converted) {
    const half2 own = input[threadIdx.x];
    squares[threadIdx.x] = __hfma2(own, own, __float2half2_rn(0.5f));
    atomicAdd(total, __low2half(own));
    converted[threadIdx.x] = __high2float(__shfl_down_sync(~0U, own, 1)) + __half2int_rd(own.y) +
                             __half2float(__float2half_rz(1.0009f + threadIdx.x));
}

int main() {
    const Array<unsigned> halfSums(8), bfloatSums(8);
    arithmetic<half><<<1, 256>>>(halfSums);
    arithmetic<nv_bfloat16><<<1, 256>>>(bfloatSums);
    cudaDeviceSynchronize();
    for (int i = 0; i < 8; ++i) printf("%u %u\n", halfSums[i], bfloatSums[i]);

    const Array<half> input(64, 11), squares(64), total(1);
    const Array<float> converted(32);
    pairs<<<1, 32>>>((half2*)&input[0], (half2*)&squares[0], total, converted);
    converted.show("converted");
    printf("%g %g\n", __half2float(squares[9]), static_cast<float>(total[0]));
}
