// What every exercise starts with: CUDA, a little of the C library, and LAB_TODO.
#pragma once

#include <cuda_runtime.h>

// NOLINTBEGIN(modernize-deprecated-headers): exercises call these without std::, as books do
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
// NOLINTEND(modernize-deprecated-headers)

// Marks an exercise as not written yet. Delete the call when you start on it.
extern "C" [[noreturn]] void LAB_TODO();
