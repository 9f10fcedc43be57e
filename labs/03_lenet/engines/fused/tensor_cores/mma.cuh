// One tensor-core instruction: a warp adds the product of a 16x8 and an 8x8 matrix to 16x8 sums.
//
// The factors are floats, of which it reads only the first 10 bits after the point. That format is
// called TF32. The sums are whole floats. Lab 4's WMMA hides which lane holds which cell. The PTX
// instruction `mma` documents it, so each lane can gather its cells from wherever they lie, and a
// convolution needs no im2col matrix in memory.
#pragma once

#include "engines/fused/phases/threads.cuh"

namespace lab::lenet::fused::tf32 {

// A warp is eight groups of four lanes. A lane holds these cells, as [row][column]:
//
//   a[0]     [group][member]          a[2]     [group][member + 4]
//   a[1]     [group + 8][member]      a[3]     [group + 8][member + 4]
//   b[0]     [member][group]          b[1]     [member + 4][group]
//   sums[0]  [group][2 * member]      sums[1]  [group][2 * member + 1]
//   sums[2]  [group + 8][2 * member]  sums[3]  [group + 8][2 * member + 1]
//
// So it brings two of the eight terms of a sum, numbers `member` and `member + 4`. Terms can be
// added in any order, so we are free to choose which two those are.
struct Lane {
    int group = laneInWarp() / 4;
    int member = laneInWarp() % 4;
};

#if !defined(LABS_SIMULATOR) && __CUDA_ARCH__ >= 800

__device__ __forceinline__ void mma(float (&sums)[4], const float (&a)[4], const float (&b)[2]) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(__float_as_uint(a[0])), "r"(__float_as_uint(a[1])), "r"(__float_as_uint(a[2])),
          "r"(__float_as_uint(a[3])), "r"(__float_as_uint(b[0])), "r"(__float_as_uint(b[1])));
}

#else

// What the instruction does, spelled out with shuffles. The simulator runs this, and so does a
// build for GPUs before compute capability 8.0.
__device__ __attribute__((noinline)) inline void mma(float (&sums)[4], const float (&a)[4],
                                                     const float (&b)[2]) {
    const auto tf32From = [](int group, int member, float value) {
        constexpr unsigned kLast13Bits = 0x1fffU;
        const unsigned bits = __shfl_sync(kWholeWarp, __float_as_uint(value), 4 * group + member);
        return __uint_as_float(bits & ~kLast13Bits);
    };
    const Lane lane;
    for (int term = 0; term < 8; ++term) {
        const int member = term % 4;
        const float upper = tf32From(lane.group, member, a[term / 4 * 2]);
        const float lower = tf32From(lane.group, member, a[term / 4 * 2 + 1]);
        for (int i = 0; i < 2; ++i) {
            const float factor = tf32From(2 * lane.member + i, member, b[term / 4]);
            sums[i] += upper * factor;
            sums[2 + i] += lower * factor;
        }
    }
}

#endif

}  // namespace lab::lenet::fused::tf32
