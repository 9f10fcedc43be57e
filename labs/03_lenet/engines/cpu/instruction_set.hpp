// The engine's inner loops. They are written once, in vectors/, and compiled for each instruction
// set. The processor's best is chosen as the program runs.
//
// A vector is `lanes` floats that one instruction works on. Unless a comment says otherwise, sizes
// count vectors, and arrays of vectors lie in a Buffer.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/shapes.hpp"

namespace lab::lenet::cpu {

// Where the two factors of one term of a sum lie. Both offsets count floats.
struct Term {
    int scalar, vector;
};

// A matrix of floats times a matrix of vectors. For each row and column:
//
//   result[row * resultStride + col] = the sum, over the terms, of
//       scalars[row * scalarStride + term.scalar] * vectors[term.vector / lanes + col]
//
// As the terms are listed, a convolution reads its image in place, with no im2col.
struct Product {
    int rows, cols;
    std::span<const Term> terms;
    const float* scalars;
    int scalarStride;
    const float* vectors;
    float* result;
    int resultStride;
    const float* bias = nullptr;  // a float for each row, from which its sums start
    bool accumulates = false;     // the sums start from what `result` holds
};

// Dot products, which run over the lanes too. For each row and column, this adds to a float:
//
//   result[row * cols + col] += the sum, over i and over the lanes, of
//       left[row * leftStride + i] * right[(colOffsets[col] + termOffsets[i]) / lanes]
struct DotProducts {
    int rows;
    std::span<const int> colOffsets, termOffsets;  // these count floats
    const float* left;
    int leftStride;
    const float* right;
    float* result;
};

struct InstructionSet {
    const char* name;
    int lanes;

    void (*multiply)(const Product& product);
    void (*addDotProducts)(const DotProducts& products);
    // Adds all the lanes of each row of vectors to that row's float.
    void (*addRowSums)(const float* matrix, int rows, int cols, float* sums);

    // Puts images[lane], divided by 255, in each lane.
    void (*interleave)(const std::uint8_t* const* images, float* output, int pixels);

    // These compute what their namesakes in common/reference do, in each lane.
    void (*poolForward)(Pooling pooling, const float* input, float* output, PoolShape shape);
    void (*poolBackward)(Pooling pooling, const float* input, const float* gradOutput,
                         float* gradInput, PoolShape shape);
    void (*activationForward)(Activation activation, const float* input, float* output, int count);
    void (*activationBackward)(Activation activation, const float* output, float* gradient,
                               int count);
    // Lane 0 holds sample `first` of the batch.
    void (*dropout)(DropoutMask mask, int first, const float* input, float* output, int count);

    // Parameters have no lanes. These count floats, and need no alignment.
    void (*sgdStep)(float* weights, const float* gradients, float* velocity, int count, float rate,
                    float momentum);
    void (*adamStep)(float* weights, const float* gradients, float* m, float* v, int count,
                     AdamStep adam);
};

extern const InstructionSet kAvx512, kAvx2;  // on x86-64 only
extern const InstructionSet kBaseline;

// Those that this processor can run, the fastest first.
std::vector<const InstructionSet*> supportedInstructionSets();

}  // namespace lab::lenet::cpu
