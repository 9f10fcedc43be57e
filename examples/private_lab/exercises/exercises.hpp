// The functions that this lab's exercises define. Keep these signatures: the checks call them.
// They take device pointers. An image is one array, row after row: pixel (row, col) is
// image[row * width + col].
#pragma once

#include "exercise/prelude.hpp"

#include "functions.hpp"  // stands for the signatures in lab.toml
