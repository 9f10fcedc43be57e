// What the inner loops use from outside this folder.
//
// It must all be included before LABS_BEGIN_TARGET. Of an inline function such as std::min, the
// linker keeps one copy for the whole program, and that copy has to run on every processor. For the
// same reason no file is compiled with a flag such as -mavx2.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>

#include "engines/cpu/instruction_set.hpp"

// The functions between these two may use the instructions that `features` names.
#define LABS_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define LABS_BEGIN_TARGET(features) \
    LABS_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define LABS_END_TARGET LABS_PRAGMA(clang attribute pop)
#else
#define LABS_BEGIN_TARGET(features) LABS_PRAGMA(GCC push_options) LABS_PRAGMA(GCC target(features))
#define LABS_END_TARGET LABS_PRAGMA(GCC pop_options)
#endif
