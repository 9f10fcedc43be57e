// The functions that lab 2's exercises define. Keep these signatures: the checks call them.
// They take device pointers, unless a comment says otherwise.
// A stack of images is one array, image after image and row after row: pixel (channel, row, col) is
// data[(channel * height + row) * width + col].
#pragma once

#include "exercise/prelude.hpp"

#include "lab02_conv_subsampling_functions.hpp"  // the build writes it, from lab.toml

// launchConv2DTiled is never given more filter weights than this, all filters together.
constexpr int MAX_FILTER_WEIGHTS = 4096;
