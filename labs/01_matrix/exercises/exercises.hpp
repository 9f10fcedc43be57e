// The functions that lab 1's exercises define. Keep these signatures: the checks call them.
// They take device pointers, unless a comment says otherwise.
// A matrix of n rows and p columns is one array, row after row: cell (row, col) is
// M[row * p + col].
#pragma once

#include "exercise/prelude.hpp"

#include "lab01_matrix_functions.hpp"  // the build writes it, from lab.toml
