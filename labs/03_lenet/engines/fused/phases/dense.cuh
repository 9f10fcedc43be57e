// A dense layer, for a group of images whose activations are in shared memory.
//
// The dense weights take 236 KB, more than a block's shared memory, so they stream in from the L2
// cache, and waiting for them is most of what these layers cost. Each weight that arrives is used
// for every image of the group. The loads are unrolled, so that they are on their way together;
// for a large group, unrolling all of them would be too much code.
#pragma once

#include "engines/fused/phases/vectors.cuh"

namespace lab::lenet::fused {

// A group that is not full is computed whole all the same, with zeros for the missing images.
template <int Threads, int Group, int Width>
__device__ __forceinline__ void clearRows(float (&rows)[Group][Width], int first) {
#pragma unroll 1
    for (int i = first * Width + threadInBlock(); i < Group * Width; i += Threads)
        rows[i / Width][i % Width] = 0;
}

// Two threads, `distance` apart, each hold a part of two sums. With one shuffle, the lower thread
// ends up with the whole of the first sum and the upper one with the whole of the second.
__device__ __forceinline__ float tradeSums(float first, float second, int distance) {
    const bool upper = (threadInImage() & distance) != 0;
    return (upper ? second : first) + __shfl_xor_sync(kWholeWarp, upper ? first : second, distance);
}

// Into how many equal bands the rows can be cut, if there may be `most`.
__host__ __device__ constexpr int bandCount(int rows, int most) {
    while (rows % most != 0) --most;
    return most;
}

// One image's partial sums on the way back: four from each thread.
template <int Threads>
using DenseParts = float[4 * Threads];

template <int Threads>
struct DenseLayers {
    DenseParts<Threads>* parts = nullptr;  // for each image; only backward() needs them

    // Neighbouring threads, 8 or 16 of them, share four rows of weights, and each reads 16 bytes of
    // a row at a time. Calls finish(image, output, sum) once for each output of each image.
    template <int Group, int Inputs, int Outputs, typename Finish>
    __device__ __forceinline__ void forward(const DenseParameters<Inputs, Outputs>& layer,
                                            const float (&inputs)[Group][Inputs],
                                            Finish finish) const {
        constexpr int kLanes = Inputs > kHidden1 ? Threads / kWarpSize : 8;
        constexpr int kRowsPerWarp = kWarpSize / kLanes * 4;
        constexpr int kColumnsAtOnce = 4 * kLanes;
        constexpr int kUnrolled = Group <= 4 ? divideUp(Inputs, kColumnsAtOnce) : 4;
        static_assert(divideUp(Outputs, 4) * kLanes <= Threads);
        if (warpInBlock() * kRowsPerWarp >= Outputs) return;  // whole warps: the others shuffle
        const int lane = threadInImage() % kLanes;
        const int top = threadInBlock() / kLanes * 4;

        float sums[Group][4];
#pragma unroll
        for (int row = 0; row < 4; ++row) {
            const float bias = lane == 0 && top + row < Outputs ? layer.bias[top + row] : 0;
#pragma unroll
            for (int image = 0; image < Group; ++image) sums[image][row] = bias;
        }
#pragma unroll kUnrolled
        for (int left = 0; left < Inputs; left += kColumnsAtOnce) {
            // Threads past an edge load the last row or column again: it is cheaper than a branch.
            const int col = min(left + 4 * lane, Inputs - 4);
            float weights[4][4];
#pragma unroll
            for (int row = 0; row < 4; ++row)
                loadQuads(weights[row], &layer.weights[min(top + row, Outputs - 1)][col]);
#pragma unroll
            for (int image = 0; image < Group; ++image) {
                float values[4] = {};
                if (left + 4 * lane < Inputs) loadQuads(values, &inputs[image][col]);
#pragma unroll
                for (int i = 0; i < 4; ++i) {
#pragma unroll
                    for (int row = 0; row < 4; ++row)
                        sums[image][row] += weights[row][i] * values[i];
                }
            }
        }

        float totals[Group];  // of row `lane % 4`
#pragma unroll
        for (int image = 0; image < Group; ++image) {
            const float(&rows)[4] = sums[image];
            totals[image] =
                tradeSums(tradeSums(rows[0], rows[1], 1), tradeSums(rows[2], rows[3], 1), 2);
#pragma unroll
            for (int distance = 4; distance < kLanes; distance *= 2)
                totals[image] += __shfl_xor_sync(kWholeWarp, totals[image], distance);
        }
        if (lane >= 4 || top + lane >= Outputs) return;
#pragma unroll
        for (int image = 0; image < Group; ++image) finish(image, top + lane, totals[image]);
    }

    // A thread runs down four columns of weights, through one band of rows, and the bands are added
    // up afterwards. Calls finish(image, input, gradient) once for each input of each image.
    template <int Group, int Width, int Inputs, int Outputs, typename Finish>
    __device__ __forceinline__ void backward(const DenseParameters<Inputs, Outputs>& layer,
                                             const float (&gradOutputs)[Group][Width],
                                             Finish finish) const {
        constexpr int kThreadsPerBand = Inputs / 4;
        constexpr int kBands = bandCount(Outputs, Threads / kThreadsPerBand);
        constexpr int kRows = Outputs / kBands;
        const int band = threadInBlock() / kThreadsPerBand;
        const int col = threadInBlock() % kThreadsPerBand * 4;

        if (band < kBands) {
            float sums[Group][4] = {};
#pragma unroll
            for (int i = 0; i < kRows; ++i) {
                const int row = band * kRows + i;
                float weights[4];
                loadQuads(weights, &layer.weights[row][col]);
#pragma unroll
                for (int image = 0; image < Group; ++image)
                    addScaled(sums[image], weights, gradOutputs[image][row]);
            }
#pragma unroll
            for (int image = 0; image < Group; ++image)
                storeQuad(&parts[image][band * Inputs + col], sums[image]);
        }
        __syncthreads();  // every band is written

#pragma unroll
        for (int first = 0; first < Inputs; first += Threads) {
            const int input = first + threadInBlock();
            if (input >= Inputs) return;
            float sums[Group] = {};
#pragma unroll
            for (int i = 0; i < kBands; ++i) {
#pragma unroll
                for (int image = 0; image < Group; ++image)
                    sums[image] += parts[image][i * Inputs + input];
            }
#pragma unroll
            for (int image = 0; image < Group; ++image) finish(image, input, sums[image]);
        }
    }
};

}  // namespace lab::lenet::fused
