// The first convolution on the tensor cores. One warp does a quarter of an image.
//
// In both directions, rows 0 to 5 of the product are the six channels at the left corners of a
// pooling window, and rows 8 to 13 the same at its right corners. So one lane has a whole window.
#pragma once

#include "engines/fused/phases/conv1.cuh"
#include "engines/fused/tensor_cores/mma.cuh"

namespace lab::lenet::fused::tf32 {

constexpr int kConv1WarpsPerImage = 4;

// A filter row, with zeros on both sides.
__device__ __forceinline__ float tapOrZero(const float (&row)[kFilterSide], int tap) {
    return tap >= 0 && tap < kFilterSide ? row[tap] : 0;
}

// The columns are eight windows side by side, and the terms are the six pixels that a filter row
// covers in a window. The warp slides down seven rows of windows, and keeps the pixels they share.
template <typename Layers>
__device__ __forceinline__ void conv1Forward(const ConvParameters& conv, const Image& image,
                                             int quarter, Pool1& pool1, Slopes1* slopes) {
    const Lane lane;
    const int channel = min(lane.group, kChannels - 1);
    const int top = quarter / 2 * 7;
    const int left = quarter % 2 * 8;

    float filter[kFilterSide][4];
#pragma unroll
    for (int i = 0; i < kFilterSide; ++i) {
        const auto& row = conv.weights1[channel][i];
        const int tap = 2 * lane.member;
        filter[i][0] = filter[i][3] = tapOrZero(row, tap);
        filter[i][1] = tapOrZero(row, tap - 1);
        filter[i][2] = tapOrZero(row, tap + 1);
    }
    const float bias = conv.bias1[channel];

    // The columns are in the order 0 4 1 5 2 6 3 7, so that neighbouring lanes end up with
    // neighbouring windows, and store them in different banks.
    const int loadedWindow = min(left + lane.group / 2 + lane.group % 2 * 4, 13);
    const int pixelCol = 2 * loadedWindow + 2 * min(lane.member, 2);
    float pixels[2 * 7 + 4][2];
#pragma unroll
    for (int row = 0; row < 2 * 7 + 4; ++row)
        loadPairs(pixels[row], &image[2 * top + row][pixelCol]);

#pragma unroll
    for (int row = 0; row < 7; ++row) {
        float upper[4] = {bias, bias, bias, bias};
        float lower[4] = {bias, bias, bias, bias};
#pragma unroll
        for (int i = 0; i < kFilterSide; ++i) {
            mma(upper, filter[i], pixels[2 * row + i]);
            mma(lower, filter[i], pixels[2 * row + i + 1]);
        }
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            const int col = left + lane.member + 4 * i;
            float corners[4];
            const float pooled =
                Layers::pool({upper[i], upper[2 + i], lower[i], lower[2 + i]}, corners);
            if (lane.group >= kChannels || col >= 14) continue;
            pool1[channel][top + row][col] = pooled;
            if (slopes) storeQuad((*slopes)[top + row][col][channel], corners);
        }
    }
}

// One lane's part of the gradient. It stays in registers from image to image.
struct Conv1Gradient {
    float weights[kFilterSide][4] = {};
    float bias = 0;
};

constexpr int kGradPool1Parts = 2;
using GradPool1 = Pool1[kGradPool1Parts];

// There is a product for each filter row. Its columns are the six pixels that the row covers in a
// window, and its terms the upper and lower corners of four windows side by side.
__device__ __forceinline__ void conv1Backward(const Image& image, const Slopes1& slopes,
                                              const GradPool1& gradPool1, int quarter,
                                              Conv1Gradient& gradient) {
    const Lane lane;
    const int channel = min(lane.group, kChannels - 1);
    const bool inside = 4 * quarter + lane.member < 14;
    const int col = min(4 * quarter + lane.member, 13);
    float pixels[kPaddedSide];
#pragma unroll
    for (int row = 0; row < kPaddedSide; ++row)
        pixels[row] = image[row][2 * col + min(lane.group, kFilterSide)];

#pragma unroll
    for (int row = 0; row < 14; ++row) {
        const float gradPooled =
            inside ? gradPool1[0][channel][row][col] + gradPool1[1][channel][row][col] : 0;
        float grads[4];
        loadQuads(grads, slopes[row][col][channel]);
#pragma unroll
        for (float& grad : grads) grad *= gradPooled;
        gradient.bias += (grads[0] + grads[1]) + (grads[2] + grads[3]);
#pragma unroll
        for (int i = 0; i < kFilterSide; ++i)
            mma(gradient.weights[i], grads, {pixels[2 * row + i], pixels[2 * row + i + 1]});
    }
}

// One warp's sums.
struct alignas(8) Conv1Parts {
    float left[8][kFilterSide][8];  // channel, filter row, pixel
    float right[8][kFilterSide][8];
    float bias[8];
};

__device__ __forceinline__ void storeConv1Parts(const Conv1Gradient& gradient, Conv1Parts& parts) {
    const Lane lane;
#pragma unroll
    for (int i = 0; i < kFilterSide; ++i) {
        const float(&sums)[4] = gradient.weights[i];
        storePair(&parts.left[lane.group][i][2 * lane.member], sums[0], sums[1]);
        storePair(&parts.right[lane.group][i][2 * lane.member], sums[2], sums[3]);
    }
    const float bias = sumOverLanes<4>(gradient.bias);
    if (lane.member == 0) parts.bias[lane.group] = bias;
}

// A thread adds up one parameter. A right corner meets each tap one pixel further on.
template <int Warps>
__device__ __forceinline__ void sumConv1Parts(const Conv1Parts (&parts)[Warps],
                                              ConvParameters& total) {
    const int channel = threadInImage() / kTaps;
    const int row = threadInImage() / kFilterSide % kFilterSide;
    const int tap = threadInImage() % kFilterSide;
    const int biasChannel = threadInImage() - (kThreadsPerImage - kChannels);
    float sum = 0;
    if (channel < kChannels) {
#pragma unroll
        for (const Conv1Parts& part : parts)
            sum += part.left[channel][row][tap] + part.right[channel][row][tap + 1];
        total.weights1[channel][row][tap] = sum;
    } else if (biasChannel >= 0) {
#pragma unroll
        for (const Conv1Parts& part : parts) sum += part.bias[biasChannel];
        total.bias1[biasChannel] = sum;
    }
}

}  // namespace lab::lenet::fused::tf32
