// A dense layer on the tensor cores, for inference. The rows of the product are 16 images, and the
// weights go from the L2 cache straight into `b`.
#pragma once

#include "engines/fused/phases/vectors.cuh"
#include "engines/fused/tensor_cores/mma.cuh"

namespace lab::lenet::fused::tf32 {

template <int Threads>
struct DenseLayers {
    static constexpr int kRows = 16;
    static constexpr int kWarps = Threads / kWarpSize;

    // A warp takes 8 outputs. A lane loads four neighbouring weights, which last for two products.
    template <int Inputs, int Outputs, typename Finish>
    __device__ __forceinline__ void forward(const DenseParameters<Inputs, Outputs>& layer,
                                            const float (&inputs)[kRows][Inputs],
                                            Finish finish) const {
        const Lane lane;
#pragma unroll 1
        for (int top = 8 * warpInBlock(); top < Outputs; top += 8 * kWarps) {
            const float* row = layer.weights[min(top + lane.group, Outputs - 1)];
            float sums[4];
#pragma unroll
            for (int i = 0; i < 4; ++i)
                sums[i] = layer.bias[min(top + 2 * lane.member + i % 2, Outputs - 1)];
#pragma unroll
            for (int left = 0; left < Inputs; left += 16) {
                const int col = left + 4 * lane.member;
                float weights[4];
                float upper[4] = {};
                float lower[4] = {};
                loadQuads(weights, row + min(col, Inputs - 4));
                if (col < Inputs) {
                    loadQuads(upper, &inputs[lane.group][col]);
                    loadQuads(lower, &inputs[lane.group + 8][col]);
                }
                mma(sums, {upper[0], lower[0], upper[1], lower[1]}, {weights[0], weights[1]});
                mma(sums, {upper[2], lower[2], upper[3], lower[3]}, {weights[2], weights[3]});
            }
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const int image = lane.group + i / 2 * 8;
                const int output = top + 2 * lane.member + i % 2;
                if (output < Outputs) finish(image, output, sums[i]);
            }
        }
    }
};

}  // namespace lab::lenet::fused::tf32
