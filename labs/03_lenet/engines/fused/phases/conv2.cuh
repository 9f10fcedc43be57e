// The second convolution, for one image: nearly two thirds of a step's arithmetic.
//
// Each of its three passes is 240,000 multiply-adds, shared equally by 240 threads. Shared memory
// delivers one float a thread in the time of four multiply-adds, or two when neighbouring threads
// read the same address, so each pass uses a float about three times or more once it is loaded.
//
// `Maps` is how many of the 16 output maps the block computes, from `firstMap` on: all of them,
// except in split_phase.cuh.
#pragma once

#include "engines/fused/phases/conv1.cuh"

namespace lab::lenet::fused {

constexpr int kConv2Threads = 240;
constexpr int kWindowsPerMap = 5 * 5;
constexpr int kRowsPerFilter = kChannels * kFilterSide;

using Conv2Map = float[10][10];  // slopes going forward, gradients going backward

// Partial sums for each window's four corners, each over some of the input channels.
template <int Maps>
struct alignas(16) Conv2Parts {
    static constexpr int kChannelsPerPart = Maps == kMaps ? 2 : 1;
    static constexpr int kParts = kChannels / kChannelsPerPart;

    float sums[kParts][Maps * kWindowsPerMap][4];
};

// A thread computes one part of one row of five windows, which is two rows of one output map.
template <int Maps>
__device__ __forceinline__ void conv2Forward(const ConvParameters& conv, int firstMap,
                                             const Pool1& pool1, Conv2Parts<Maps>& parts) {
    constexpr int kChannelsPerPart = Conv2Parts<Maps>::kChannelsPerPart;
    const int map = threadInImage() % Maps;
    const int windowRow = threadInImage() / Maps % 5;
    const int part = threadInImage() / (Maps * 5);
    if (part >= Conv2Parts<Maps>::kParts) return;

    float sums[5][4] = {};
#pragma unroll 1
    for (int i = 0; i < kChannelsPerPart; ++i) {
        const int channel = kChannelsPerPart * part + i;
        float inputs[6 * 14];
        loadQuads(inputs, pool1[channel][2 * windowRow]);
#pragma unroll
        for (int tap = 0; tap < 25; ++tap) {
            const float weight = conv.weights2[firstMap + map][channel][tap / 5][tap % 5];
#pragma unroll
            for (int output = 0; output < 20; ++output) {
                const int row = output / 10;
                const int col = output % 10;
                sums[col / 2][2 * row + col % 2] +=
                    weight * inputs[(row + tap / 5) * 14 + col + tap % 5];
            }
        }
    }
#pragma unroll
    for (int window = 0; window < 5; ++window)
        storeQuad(parts.sums[part][map * kWindowsPerMap + windowRow * 5 + window], sums[window]);
}

// The top left corner of the window that a feature was pooled from.
__device__ __forceinline__ float* windowOf(Conv2Map* maps, int feature) {
    return &maps[feature / kWindowsPerMap][feature / 5 % 5 * 2][feature % 5 * 2];
}

// Activates and pools one window. `slopes` is null when no backward pass follows.
template <typename Layers>
__device__ __forceinline__ void poolWindow(const float (&sums)[4], int feature, float* features,
                                           Conv2Map* slopes) {
    float corners[4];
    features[feature] = Layers::pool(sums, corners);
    if (!slopes) return;
    storePair(windowOf(slopes, feature), corners[0], corners[1]);
    storePair(windowOf(slopes, feature) + 10, corners[2], corners[3]);
}

// Adds the partial sums, activates and pools.
template <typename Layers, int Maps>
__device__ __forceinline__ void conv2Pool(const ConvParameters& conv, int firstMap,
                                          const Conv2Parts<Maps>& parts, float* features,
                                          Conv2Map* slopes) {
    constexpr int kPerThread = divideUp(Maps * kWindowsPerMap, kThreadsPerImage);
    constexpr int kBusyThreads = Maps * kWindowsPerMap / kPerThread;
    if (threadInImage() >= kBusyThreads) return;
    float sums[kPerThread][4];
#pragma unroll
    for (int i = 0; i < kPerThread; ++i) {
        const int feature = threadInImage() + i * kBusyThreads;
#pragma unroll
        for (float& sum : sums[i]) sum = conv.bias2[firstMap + feature / kWindowsPerMap];
#pragma unroll
        for (const auto& part : parts.sums) addQuad(sums[i], part[feature]);
    }
#pragma unroll
    for (int i = 0; i < kPerThread; ++i)
        poolWindow<Layers>(sums[i], threadInImage() + i * kBusyThreads, features, slopes);
}

// Turns one window's slopes into gradients, in place.
__device__ __forceinline__ void conv2Unpool(Conv2Map* maps, int feature, float gradFeature) {
    float* window = windowOf(maps, feature);
    float upper[2];
    float lower[2];
    loadPairs(upper, window);
    loadPairs(lower, window + 10);
    storePair(window, upper[0] * gradFeature, upper[1] * gradFeature);
    storePair(window + 10, lower[0] * gradFeature, lower[1] * gradFeature);
}

// A thread owns one of a filter's 30 rows, in one map or two, so no two threads add to the same
// weight. The threads left over own a bias each. The sums stay in registers from image to image.
template <int Maps>
struct Conv2Gradient {
    static constexpr int kMapsPerThread = Maps == kMaps ? 2 : 1;
    static constexpr int kMapStride = Maps / kMapsPerThread;

    float weights[kMapsPerThread][kFilterSide] = {};
    float bias = 0;

    // Threads come in pairs, which have the same maps and neighbouring rows. The next pair has the
    // same rows and the next maps. So every load is a broadcast, to one neighbour or the other.
    static __device__ int pair() { return threadInImage() / 2; }
    static __device__ int map(int i) { return pair() % kMapStride + i * kMapStride; }
    static __device__ int row() { return pair() / kMapStride * 2 + threadInImage() % 2; }

    static __device__ bool ownsWeights() { return row() < kRowsPerFilter; }
    static __device__ bool ownsBias() { return threadInImage() >= kThreadsPerImage - Maps; }
    static __device__ int biasMap() { return threadInImage() - (kThreadsPerImage - Maps); }

    // Calls visit(its place in `total`, its value) for each sum that this thread owns.
    template <typename Visit>
    __device__ __forceinline__ void forEach(ConvParameters& total, int firstMap,
                                            Visit visit) const {
        if (ownsBias()) visit(total.bias2[firstMap + biasMap()], bias);
        if (!ownsWeights()) return;
#pragma unroll
        for (int i = 0; i < kMapsPerThread; ++i) {
            auto& filter = total.weights2[firstMap + map(i)][row() / kFilterSide];
#pragma unroll
            for (int tap = 0; tap < kFilterSide; ++tap)
                visit(filter[row() % kFilterSide][tap], weights[i][tap]);
        }
    }
};

__device__ __forceinline__ float sumOfMap(const Conv2Map& map) {
    float sums[4] = {};
#pragma unroll
    for (int i = 0; i < 100; i += 4) addQuad(sums, map[0] + i);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <int Maps>
__device__ __forceinline__ void conv2BackwardWeights(const Pool1& pool1,
                                                     const Conv2Map (&gradMaps)[Maps],
                                                     Conv2Gradient<Maps>& gradient) {
    constexpr int kMapsPerThread = Conv2Gradient<Maps>::kMapsPerThread;
    if (gradient.ownsBias()) gradient.bias += sumOfMap(gradMaps[gradient.biasMap()]);
    if (!gradient.ownsWeights()) return;
    const int channel = gradient.row() / kFilterSide;
    const int filterRow = gradient.row() % kFilterSide;
#pragma unroll 1
    for (int row = 0; row < 10; row += 2) {
        float inputs[2 * 14];
        float grads[kMapsPerThread][2 * 10];
        loadPairs(inputs, pool1[channel][row + filterRow]);
#pragma unroll
        for (int i = 0; i < kMapsPerThread; ++i)
            loadQuads(grads[i], gradMaps[gradient.map(i)][row]);
#pragma unroll
        for (int output = 0; output < 20; ++output) {
#pragma unroll
            for (int tap = 0; tap < kFilterSide; ++tap) {
                const float input = inputs[output / 10 * 14 + output % 10 + tap];
#pragma unroll
                for (int i = 0; i < kMapsPerThread; ++i)
                    gradient.weights[i][tap] += grads[i][output] * input;
            }
        }
    }
}

// Stores a finished row, and starts the next from zero.
__device__ __forceinline__ void flushRow(float (&row)[14], float (&sums)[14]) {
#pragma unroll
    for (int col = 0; col < 14; col += 2) {
        storePair(&row[col], sums[col], sums[col + 1]);
        sums[col] = sums[col + 1] = 0;
    }
}

// A thread computes one row of one input channel's gradient, from a quarter of the maps.
//
// Rows near the edge meet fewer filter rows: row 1 meets filter rows 0 and 1, and row 11 meets 2, 3
// and 4. So the threads of rows 0 to 3 go on to the row ten further down, and every thread does
// five filter rows, with no multiplying by padding.
template <int Maps>
__device__ __forceinline__ void conv2BackwardInput(const ConvParameters& conv, int firstMap,
                                                   const Conv2Map (&gradMaps)[Maps],
                                                   GradPool1& gradPool1) {
    constexpr int kMapsPerPart = Maps / kGradPool1Parts;
    if (threadInImage() >= kConv2Threads) return;
    const int channel = threadInImage() % kChannels;
    const int part = threadInImage() / (kChannels * 10);
    int row = threadInImage() / kChannels % 10;

    float sums[14] = {};
#pragma unroll 1
    for (int filterRow = 0; filterRow < kFilterSide; ++filterRow) {
        if (filterRow > row) {
            flushRow(gradPool1[part][channel][row], sums);
            row += 10;
        }
#pragma unroll
        for (int i = 0; i < kMapsPerPart; ++i) {
            const int map = kMapsPerPart * part + i;
            float grads[10];
            loadPairs(grads, gradMaps[map][row - filterRow]);
#pragma unroll
            for (int tap = 0; tap < kFilterSide; ++tap) {
                const float weight = conv.weights2[firstMap + map][channel][filterRow][tap];
#pragma unroll
                for (int col = 0; col < 10; ++col) sums[col + tap] += weight * grads[col];
            }
        }
    }
    flushRow(gradPool1[part][channel][row], sums);
}

}  // namespace lab::lenet::fused
