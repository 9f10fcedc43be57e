// Nearly all of the arithmetic. Each result is cut into tiles whose sums stay in registers, as in
// lab 1's matrix_mult_registers.cu.
//
// A core starts two multiply-adds and two loads in a cycle, and a multiply-add takes four cycles.
// So a tile needs at least 2 x 4 sums to keep it busy, and fewer loads than multiply-adds.
#pragma once

#include "engines/cpu/vectors/vector.hpp"

namespace lab::lenet::cpu {
namespace {

// An array can live in registers only if each loop over it is unrolled.
#define LABS_UNROLL _Pragma("GCC unroll 8")

// Computes tiles of kRows x kCols from `col` on, for as long as they fit. Returns the next column.
// Inlined, it would have to share the registers with its caller.
template <int kRows, int kCols>
[[gnu::noinline]] int multiplyTiles(const Product& p, int row, int col) {
    const std::ptrdiff_t stride = p.resultStride;
    const float* scalars[kRows];
    LABS_UNROLL
    for (int r = 0; r < kRows; ++r) scalars[r] = p.scalars + (row + r) * p.scalarStride;

    for (; col + kCols <= p.cols; col += kCols) {
        Vector* result = asVectors(p.result) + row * stride + col;
        Vector sums[kRows][kCols];
        LABS_UNROLL
        for (int r = 0; r < kRows; ++r) {
            const Vector bias = broadcast(p.bias != nullptr ? p.bias[row + r] : 0);
            LABS_UNROLL
            for (int c = 0; c < kCols; ++c)
                sums[r][c] = p.accumulates ? result[r * stride + c] : bias;
        }

        const float* corner = p.vectors + col * kLanes;
        for (const Term term : p.terms) {
            const Vector* vectors = asVectors(corner + term.vector);
            LABS_UNROLL
            for (int r = 0; r < kRows; ++r) {
                LABS_UNROLL
                for (int c = 0; c < kCols; ++c) sums[r][c] += scalars[r][term.scalar] * vectors[c];
            }
        }

        LABS_UNROLL
        for (int r = 0; r < kRows; ++r) {
            LABS_UNROLL
            for (int c = 0; c < kCols; ++c) result[r * stride + c] = sums[r][c];
        }
    }
    return col;
}

// kRows rows from left to right, in the widest tiles that fit. A tile of 6 x 2 takes 12 registers
// for its sums, 2 for vectors and 1 for a scalar.
template <int kRows>
void multiplyRows(const Product& p, int row) {
    int col = 0;
    if constexpr (kRegisters >= 32) col = multiplyTiles<kRows, 4>(p, row, col);
    col = multiplyTiles<kRows, 2>(p, row, col);
    if (col < p.cols) multiplyTiles<kRows, 1>(p, row, col);
}

inline void multiply(const Product& p) {
    int row = 0;
    if (p.cols == 1)  // as in a dense layer, where it takes 8 rows to have 8 sums
        for (; row + 8 <= p.rows; row += 8) multiplyTiles<8, 1>(p, row, 0);
    for (; row + 6 <= p.rows; row += 6) multiplyRows<6>(p, row);
    for (; row + 4 <= p.rows; row += 4) multiplyRows<4>(p, row);
    for (; row + 2 <= p.rows; row += 2) multiplyRows<2>(p, row);
    if (row < p.rows) multiplyRows<1>(p, row);
}

template <int kRows, int kCols>
void addDotTile(const DotProducts& p, int row, int col) {
    const Vector* left[kRows];
    const float* right[kCols];
    Vector sums[kRows][kCols];
    LABS_UNROLL
    for (int r = 0; r < kRows; ++r) left[r] = asVectors(p.left) + (row + r) * p.leftStride;
    LABS_UNROLL
    for (int c = 0; c < kCols; ++c) {
        right[c] = p.right + p.colOffsets[col + c];
        LABS_UNROLL
        for (int r = 0; r < kRows; ++r) sums[r][c] = Vector{};
    }

    for (std::size_t i = 0; i < p.termOffsets.size(); ++i) {
        const int offset = p.termOffsets[i];
        LABS_UNROLL
        for (int c = 0; c < kCols; ++c) {
            // Left to itself, g++ loads this again for each row, and the loads become the limit.
            const Vector factor = inRegister(*asVectors(right[c] + offset));
            LABS_UNROLL
            for (int r = 0; r < kRows; ++r) sums[r][c] += left[r][i] * factor;
        }
    }

    LABS_UNROLL
    for (int r = 0; r < kRows; ++r) {
        float* result = p.result + (row + r) * p.colOffsets.size() + col;
        LABS_UNROLL
        for (int c = 0; c < kCols; ++c) result[c] += sumOfLanes(sums[r][c]);
    }
}

// kRows rows from left to right. Five columns are one row of a 5x5 filter.
template <int kRows>
void addDotRows(const DotProducts& p, int row) {
    const auto cols = static_cast<int>(p.colOffsets.size());
    int col = 0;
    for (; col + 5 <= cols; col += 5) addDotTile<kRows, 5>(p, row, col);
    for (; col + 2 <= cols; col += 2) addDotTile<kRows, 2>(p, row, col);
    if (col < cols) addDotTile<kRows, 1>(p, row, col);
}

inline void addDotProducts(const DotProducts& p) {
    int row = 0;
    if constexpr (kRegisters >= 32)
        for (; row + 4 <= p.rows; row += 4) addDotRows<4>(p, row);
    for (; row + 2 <= p.rows; row += 2) addDotRows<2>(p, row);
    if (row < p.rows) addDotRows<1>(p, row);
}

inline void addRowSums(const float* matrix, int rows, int cols, float* sums) {
    for (int row = 0; row < rows; ++row) {
        const Vector* x = asVectors(matrix) + row * cols;
        Vector sum{};
        int i = 0;
        // Only one addition in four has to wait for the sum so far.
        for (; i + 4 <= cols; i += 4) sum += (x[i] + x[i + 1]) + (x[i + 2] + x[i + 3]);
        for (; i < cols; ++i) sum += x[i];
        sums[row] += sumOfLanes(sum);
    }
}

}  // namespace
}  // namespace lab::lenet::cpu
