// The second convolution on the tensor cores. A filter has 30 rows, five for each of six channels,
// and they are numbered here from 0 to 29. Each pass slides the five taps of a row along values
// that a lane has loaded once.
//
// These passes wait for shared memory more than for the tensor cores. So maps go in pairs, and
// windows and outputs are counted down the columns: with that, few loads have a bank conflict.
#pragma once

#include "engines/fused/phases/conv2.cuh"
#include "engines/fused/tensor_cores/conv1.cuh"

namespace lab::lenet::fused::tf32 {

constexpr int kConv2WarpsPerImage = 2;

// A lane's two rows, `group` and `group + 8`, stand for neighbouring maps.
__device__ __forceinline__ int mapOf(Lane lane, int upperOrLower) {
    return 2 * lane.group + upperOrLower;
}

// The rows are the 16 maps, the columns are 8 windows, and the terms are 8 filter rows. Each corner
// has sums of its own, so one lane has a whole window. A warp does two such tiles: half an image.
template <typename Layers>
__device__ __forceinline__ void conv2Forward(const ConvParameters& conv, const Pool1& pool1,
                                             int half, float* features, Conv2Map* slopes) {
    constexpr int kTiles = 2;
    const Lane lane;
    const int firstWindow = half * kTiles * 8;
    float sums[kTiles][4][4];  // tile, corner, cell
#pragma unroll
    for (int i = 0; i < kTiles * 16; ++i)
        sums[i / 16][i / 4 % 4][i % 4] = conv.bias2[mapOf(lane, i % 4 / 2)];

#pragma unroll 1
    for (int first = 0; first < kRowsPerFilter; first += 8) {
        float weights[kFilterSide][4];
        float inputs[kTiles][2][2][6];  // tile, upper or lower corners, term, column
#pragma unroll
        for (int term = 0; term < 2; ++term) {
            const int wanted = first + lane.member + 4 * term;
            const int channel = min(wanted / kFilterSide, kChannels - 1);
            const int row = wanted % kFilterSide;
#pragma unroll
            for (int i = 0; i < 2 * kFilterSide; ++i) {
                const float weight = conv.weights2[mapOf(lane, i % 2)][channel][row][i / 2];
                weights[i / 2][2 * term + i % 2] = wanted < kRowsPerFilter ? weight : 0;
            }
#pragma unroll
            for (int tile = 0; tile < kTiles; ++tile) {
                const int window = min(firstWindow + 8 * tile + lane.group, kWindowsPerMap - 1);
                const float* corner = &pool1[channel][window % 5 * 2 + row][window / 5 * 2];
                loadPairs(inputs[tile][0][term], corner);
                loadPairs(inputs[tile][1][term], corner + 14);
            }
        }
#pragma unroll
        for (int tap = 0; tap < kFilterSide; ++tap) {
#pragma unroll
            for (int i = 0; i < kTiles * 4; ++i) {
                const int tile = i / 4;
                const int corner = i % 4;
                const auto& terms = inputs[tile][corner / 2];
                const int col = corner % 2 + tap;
                mma(sums[tile][corner], weights[tap], {terms[0][col], terms[1][col]});
            }
        }
    }

#pragma unroll
    for (int tile = 0; tile < kTiles; ++tile) {
#pragma unroll
        for (int cell = 0; cell < 4; ++cell) {
            const int map = mapOf(lane, cell / 2);
            const int window = firstWindow + 8 * tile + 2 * lane.member + cell % 2;
            const auto& corners = sums[tile];
            if (window >= kWindowsPerMap) continue;
            poolWindow<Layers>(
                {corners[0][cell], corners[1][cell], corners[2][cell], corners[3][cell]},
                map * kWindowsPerMap + window % 5 * 5 + window / 5, features, slopes);
        }
    }
}

constexpr int kConv2GradientWarps = divideUp(kRowsPerFilter, 8);

// The rows are the 16 maps and the columns are 8 filter rows, with a product for each tap. Four
// warps cover the 30 filter rows. Column 30 is given inputs of 1, and so becomes the bias.
struct Conv2Gradient {
    float taps[kFilterSide][4] = {};

    static __device__ int firstRow() { return warpInBlock() % kConv2GradientWarps * 8; }

    // Calls visit(its place in `total`, its value) for each sum that this lane owns.
    template <typename Visit>
    __device__ __forceinline__ void forEach(ConvParameters& total, Visit visit) const {
        const Lane lane;
#pragma unroll
        for (int cell = 0; cell < 4; ++cell) {
            const int map = mapOf(lane, cell / 2);
            const int row = firstRow() + 2 * lane.member + cell % 2;
            if (row == kRowsPerFilter) visit(total.bias2[map], taps[0][cell]);
            if (row >= kRowsPerFilter) continue;
#pragma unroll
            for (int tap = 0; tap < kFilterSide; ++tap)
                visit(total.weights2[map][row / kFilterSide][row % kFilterSide][tap],
                      taps[tap][cell]);
        }
    }
};

// The terms are the 100 outputs of a map. A lane brings two neighbours at a time.
__device__ __forceinline__ void conv2BackwardWeights(const Pool1& pool1,
                                                     const Conv2Map (&gradMaps)[kMaps],
                                                     Conv2Gradient& gradient) {
    constexpr int kPairs = 10 * 10 / 2;
    const Lane lane;
    const int filterRow = gradient.firstRow() + lane.group;
#pragma unroll
    for (int first = 0; first < kPairs; first += 4) {
        const int pair = first + lane.member;
        const int row = pair % 10;
        const int col = pair / 10 * 2;
        float upper[2] = {};
        float lower[2] = {};
        float inputs[6] = {1, 1, 1, 1, 1, 1};
        if (pair < kPairs) {
            loadPairs(upper, &gradMaps[mapOf(lane, 0)][row][col]);
            loadPairs(lower, &gradMaps[mapOf(lane, 1)][row][col]);
            if (filterRow < kRowsPerFilter)
                loadPairs(inputs,
                          &pool1[filterRow / kFilterSide][row + filterRow % kFilterSide][col]);
        }
#pragma unroll
        for (int tap = 0; tap < kFilterSide; ++tap)
            mma(gradient.taps[tap], {upper[0], lower[0], upper[1], lower[1]},
                {inputs[tap], inputs[tap + 1]});
    }
}

// The rows are the 14 rows of pool1, the columns its six channels, and the terms are eight maps.
// Each of pool1's 14 columns has sums of its own. A warp does one part: half of the maps.
__device__ __forceinline__ void conv2BackwardInput(const ConvParameters& conv,
                                                   const Conv2Map (&gradMaps)[kMaps], int part,
                                                   Pool1& gradPool1) {
    const Lane lane;
    const int channel = min(lane.group, kChannels - 1);
    const int firstMap = 8 * part + 2 * lane.member;
    float sums[14][4] = {};
#pragma unroll 1
    for (int filterRow = 0; filterRow < kFilterSide; ++filterRow) {
        float weights[kFilterSide][2];
#pragma unroll
        for (int i = 0; i < 2 * kFilterSide; ++i)
            weights[i / 2][i % 2] = conv.weights2[firstMap + i % 2][channel][filterRow][i / 2];
#pragma unroll
        for (int left = 0; left < 10; left += 2) {
            float grads[4][2] = {};
#pragma unroll
            for (int cell = 0; cell < 4; ++cell) {
                const int row = lane.group + cell % 2 * 8 - filterRow;
                if (row >= 0 && row < 10)
                    loadPairs(grads[cell], &gradMaps[firstMap + cell / 2][row][left]);
            }
#pragma unroll
            for (int i = 0; i < 2; ++i) {
#pragma unroll
                for (int tap = 0; tap < kFilterSide; ++tap)
                    mma(sums[left + i + tap], {grads[0][i], grads[1][i], grads[2][i], grads[3][i]},
                        weights[tap]);
            }
        }
    }

#pragma unroll
    for (int cell = 0; cell < 4; ++cell) {
        const int row = lane.group + cell / 2 * 8;
        const int ownChannel = 2 * lane.member + cell % 2;
        if (row >= 14 || ownChannel >= kChannels) continue;
#pragma unroll
        for (int col = 0; col < 14; col += 2)
            storePair(&gradPool1[ownChannel][row][col], sums[col][cell], sums[col + 1][cell]);
    }
}

}  // namespace lab::lenet::fused::tf32
