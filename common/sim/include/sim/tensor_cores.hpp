// How the lanes of a warp share a tile, and how they multiply tiles together.
#pragma once

#include "../library_types.h"
#include "threads.hpp"

namespace cuda_sim {

// A tile is cut into squares of 8 x 8, which are counted downwards first. In each, four lanes share
// a row and hold two neighbours each. A tile of 4 columns has one element for each lane.
//
// CUDA promises no order. This is an H100's for an accumulator of 16 x 16.
struct TileCell {
    int row;
    int column;
};

CUDA_SIM_INLINE constexpr TileCell cellOf(int lane, int element, int rows, int columns) {
    if (columns == 4) return {lane / 4, lane % 4};
    const int square = element / 2;
    return {square % (rows / 8) * 8 + lane / 4,
            square / (rows / 8) * 8 + lane % 4 * 2 + element % 2};
}

// One lane's part in D = A * B + C, where A is m x k. B is held transposed, as n x k.
struct TileProduct {
    struct Share {
        cudaDataType type;
        const void* elements;
    };

    int m, n, k;
    Share d, a, b, c;
    bool saturates;
};

// Each lane has brought the address of its TileProduct, and waits while one works for them all.
void multiplyTiles(const WarpMeeting& meeting);

}  // namespace cuda_sim
