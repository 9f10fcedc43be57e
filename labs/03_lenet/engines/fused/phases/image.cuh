// From 28x28 bytes in global memory to 32x32 floats in shared memory, four pixels a thread.
//
// It takes two calls because a load does not make a thread wait: only the first use of its value
// does. Whatever runs between fetchImage and storeImage hides the trip to memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engines/fused/phases/vectors.cuh"

namespace lab::lenet::fused {

constexpr int kPaddedSide = 32;
constexpr int kBorder = (kPaddedSide - kImageSide) / 2;
using Image = float[kPaddedSide][kPaddedSide];

// Four neighbours in a row. The border is two wide, so a pair is either all inside or all outside.
struct FetchedPixels {
    unsigned pairs[2];
};

__device__ __forceinline__ FetchedPixels fetchImage(const std::uint8_t* pixels, int index) {
    const std::uint8_t* image = pixels + static_cast<std::size_t>(index) * kImageSide * kImageSide;
    const int first = 4 * threadInImage();
    const int row = first / kPaddedSide - kBorder;
    FetchedPixels fetched = {};
#pragma unroll
    for (int i = 0; i < 2; ++i) {
        const int col = first % kPaddedSide + 2 * i - kBorder;
        if (row >= 0 && row < kImageSide && col >= 0 && col < kImageSide)
            fetched.pairs[i] =
                *reinterpret_cast<const std::uint16_t*>(&image[row * kImageSide + col]);
    }
    return fetched;
}

__device__ __forceinline__ void storeImage(const FetchedPixels& fetched, Image& image) {
    float values[4];
#pragma unroll
    for (int i = 0; i < 2; ++i) {
        const unsigned lowByte = fetched.pairs[i] % 256;
        const unsigned highByte = fetched.pairs[i] / 256;
        values[2 * i] = lowByte * (1.0F / 255);
        values[2 * i + 1] = highByte * (1.0F / 255);
    }
    const int first = 4 * threadInImage();
    storeQuad(&image[first / kPaddedSide][first % kPaddedSide], values);
}

}  // namespace lab::lenet::fused
