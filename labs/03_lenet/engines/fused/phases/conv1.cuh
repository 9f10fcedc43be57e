// The first convolution with its activation and pooling, for one image, in both directions.
//
// A thread owns a strip of five pooling windows, one below the other, in one channel. It loads the
// 14x6 pixels under them once and does 500 multiply-adds on them, all in registers. Neighbouring
// threads take the six channels of one strip, so shared memory serves them with one broadcast.
#pragma once

#include "engines/fused/phases/image.cuh"
#include "engines/fused/phases/vectors.cuh"

namespace lab::lenet::fused {

constexpr int kGradPool1Parts = 4;

using Pool1 = float[kChannels][14][14];
using Slopes1 = float[14][14][kChannels][4];  // row, column, channel, corner, as the threads go
using GradPool1 = Pool1[kGradPool1Parts];     // the gradient of pool1 is the sum of these

constexpr int kStripsPerChannel = 3 * 14;
constexpr int kStrips = kChannels * kStripsPerChannel;

struct Strip {
    int channel = threadInImage() % kChannels;
    int col = threadInImage() / kChannels % 14;
    int third = threadInImage() / (kChannels * 14);
    int top = third < 2 ? 5 * third : 9;

    // Three strips of five cover 14 rows with one to spare: row 9 belongs to the middle one.
    __device__ bool owns(int window) const { return third < 2 || window > 0; }

    __device__ void loadPixels(const Image& image, float (&pixels)[14][6]) const {
#pragma unroll
        for (int row = 0; row < 14; ++row) loadPairs(pixels[row], &image[2 * top + row][2 * col]);
    }
};

// A window's four corners and a filter's 25 taps are both numbered row by row.
__device__ __forceinline__ float pixelUnder(const float (&pixels)[14][6], int window, int corner,
                                            int tap) {
    return pixels[2 * window + corner / 2 + tap / 5][corner % 2 + tap % 5];
}

// `slopes` is null when no backward pass follows.
template <typename Layers>
__device__ __forceinline__ void conv1Forward(const ConvParameters& conv, const Image& image,
                                             Pool1& pool1, Slopes1* slopes) {
    if (threadInImage() >= kStrips) return;
    const Strip strip;
    float pixels[14][6];
    strip.loadPixels(image, pixels);

    float sums[5][4];
#pragma unroll
    for (int i = 0; i < 20; ++i) sums[i / 4][i % 4] = conv.bias1[strip.channel];
#pragma unroll
    for (int tap = 0; tap < kTaps; ++tap) {
        const float weight = conv.weights1[strip.channel][tap / 5][tap % 5];
#pragma unroll
        for (int window = 0; window < 5; ++window) {
#pragma unroll
            for (int corner = 0; corner < 4; ++corner)
                sums[window][corner] += weight * pixelUnder(pixels, window, corner, tap);
        }
    }

#pragma unroll
    for (int window = 0; window < 5; ++window) {
        float windowSlopes[4];
        const float pooled = Layers::pool(sums[window], windowSlopes);
        if (!strip.owns(window)) continue;
        const int row = strip.top + window;
        pool1[strip.channel][row][strip.col] = pooled;
        if (slopes) storeQuad((*slopes)[row][strip.col][strip.channel], windowSlopes);
    }
}

// One thread's part of its channel's gradient. It stays in registers from image to image.
struct Conv1Gradient {
    float weights[kTaps] = {};
    float bias = 0;
};

__device__ __forceinline__ void conv1Backward(const Image& image, const Slopes1& slopes,
                                              const GradPool1& gradPool1, Conv1Gradient& gradient) {
    if (threadInImage() >= kStrips) return;
    const Strip strip;
    float pixels[14][6];
    strip.loadPixels(image, pixels);

#pragma unroll
    for (int window = 0; window < 5; ++window) {
        const int row = strip.top + window;
        float gradPooled = 0;
#pragma unroll
        for (const Pool1& part : gradPool1) gradPooled += part[strip.channel][row][strip.col];
        if (!strip.owns(window)) gradPooled = 0;

        float windowSlopes[4];
        loadQuads(windowSlopes, slopes[row][strip.col][strip.channel]);
#pragma unroll
        for (int corner = 0; corner < 4; ++corner) {
            const float grad = gradPooled * windowSlopes[corner];
            gradient.bias += grad;
#pragma unroll
            for (int tap = 0; tap < kTaps; ++tap)
                gradient.weights[tap] += grad * pixelUnder(pixels, window, corner, tap);
        }
    }
}

// Each thread's 25 weights and bias. The padding starts each row 6 banks after the one above it.
using Conv1Parts = float[kTaps + 1][kThreadsPerImage + kChannels];

__device__ __forceinline__ void storeConv1Parts(const Conv1Gradient& gradient, Conv1Parts& parts) {
#pragma unroll
    for (int tap = 0; tap < kTaps; ++tap) parts[tap][threadInImage()] = gradient.weights[tap];
    parts[kTaps][threadInImage()] = gradient.bias;
}

// A thread adds up one parameter over its channel's 42 strips, always in the same order.
template <int Count>
__device__ __forceinline__ void sumConv1Parts(const Conv1Parts (&parts)[Count],
                                              ConvParameters& total) {
    const int channel = threadInImage() % kChannels;
    const int tap = threadInImage() / kChannels;
    if (tap > kTaps) return;
    float sums[2] = {};  // two chains of additions, which do not wait for each other
#pragma unroll
    for (const Conv1Parts& part : parts) {
#pragma unroll
        for (int strip = 0; strip < kStripsPerChannel; ++strip)
            sums[strip % 2] += part[tap][kChannels * strip + channel];
    }
    (tap < kTaps ? total.weights1[channel][tap / 5][tap % 5] : total.bias1[channel]) =
        sums[0] + sums[1];
}

}  // namespace lab::lenet::fused
