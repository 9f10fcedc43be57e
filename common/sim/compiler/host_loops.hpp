// For --watch-host-loops: lets a harness cut short a long calculation on the host, such as the
// product of two large matrices, so that the program reaches its kernels.
#pragma once

#include "outline.hpp"

namespace simcc {

// Edits the two outer loops of each nest of three or more that does nothing but arithmetic.
// See <sim/host_loops.hpp>.
void watchHostLoops(Tokens& tokens, const Outline& outline);

}  // namespace simcc
