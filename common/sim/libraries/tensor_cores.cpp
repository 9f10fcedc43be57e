#include <algorithm>
#include <bit>
#include <climits>
#include <sim/tensor_cores.hpp>

#include "libraries/numbers.hpp"
#include "runtime/context.hpp"

namespace cuda_sim {
namespace {

constexpr int kLongestSide = 32;
using Tile = double[kLongestSide][kLongestSide];

// Calls visit(product, element, cell) for each element of each lane that came.
template <typename Visit>
void forEachCell(const WarpMeeting& meeting, int rows, int columns, Visit visit) {
    for (int lane = 0; lane < warpSize; ++lane) {
        if ((meeting.lanes >> lane & 1U) == 0) continue;
        const auto& product = *std::bit_cast<const TileProduct*>(meeting.values[lane]);
        for (int element = 0; element < rows * columns / warpSize; ++element) {
            visit(product, element, cellOf(lane, element, rows, columns));
        }
    }
}

// A factor of floats is tf32, whose last 13 bits the hardware ignores.
double factorAt(TileProduct::Share share, int element) {
    if (share.type != CUDA_R_32F) return sim::loadNumber(share.type, share.elements, element);
    return std::bit_cast<float>(static_cast<const unsigned*>(share.elements)[element] & ~0x1FFFU);
}

}  // namespace

void multiplyTiles(const WarpMeeting& meeting) {
    if (meeting.lane != std::countr_zero(meeting.lanes)) return;
    const sim::SimulatorScope scope;
    const auto& shape = *std::bit_cast<const TileProduct*>(meeting.values[meeting.lane]);

    Tile a{};
    Tile b{};
    forEachCell(meeting, shape.m, shape.k, [&](const TileProduct& own, int element, TileCell cell) {
        a[cell.row][cell.column] = factorAt(own.a, element);
    });
    forEachCell(meeting, shape.n, shape.k, [&](const TileProduct& own, int element, TileCell cell) {
        b[cell.row][cell.column] = factorAt(own.b, element);
    });
    forEachCell(meeting, shape.m, shape.n, [&](const TileProduct& own, int element, TileCell cell) {
        double sum = sim::loadNumber(own.c.type, own.c.elements, element);
        for (int i = 0; i < shape.k; ++i) sum += a[cell.row][i] * b[cell.column][i];
        if (own.saturates && own.d.type == CUDA_R_32I) {
            sum = std::clamp<double>(sum, INT_MIN, INT_MAX);
        }
        sim::storeNumber(sum, own.d.type, const_cast<void*>(own.d.elements), element);
    });
}

}  // namespace cuda_sim
