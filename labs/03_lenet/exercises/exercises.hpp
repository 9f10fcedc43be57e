// The functions that lab 3's exercises define. Keep these signatures: the checks call them.
// They take device pointers, unless a comment says otherwise.
//
// Images are laid out as (sample, channel, row, column), conv weights as (out, in, row, column) and
// dense weights as (out, in). Where channels are treated alike, `planes` is batch x channels.
// gradX has the shape of X, and holds how fast the loss grows with each value of X. A function
// overwrites the gradients that it computes.
#pragma once

#include "exercise/prelude.hpp"

// The trained network. The struct is on the host, and what it points to is on the device.
struct LenetWeights {
    const float *conv1, *conv1Bias;  // 6x1x5x5 and 6
    const float *conv2, *conv2Bias;  // 16x6x5x5 and 16
    const float *fc1, *fc1Bias;      // 120x400 and 120
    const float *fc2, *fc2Bias;      // 84x120 and 84
    const float *fc3, *fc3Bias;      // 10x84 and 10
};

#include "lab03_lenet_functions.hpp"  // the build writes it, from lab.toml

// Lab 3's arrays have four dimensions and a grid has three, so its kernels use a flat grid:
//   kernel<<<blocksFor(count), THREADS>>>(...)
constexpr int THREADS = 256;

inline int blocksFor(int threads) { return (threads + THREADS - 1) / THREADS; }
