// Turns preprocessed CUDA into C++ that calls the simulator (see include/sim/rewritten.hpp).
#pragma once

#include <string>

#include "outline.hpp"

namespace simcc {

// `mode` is "plain", "checked" or "profiled".
void rewrite(Tokens& tokens, const Outline& outline, const std::string& mode);

}  // namespace simcc
