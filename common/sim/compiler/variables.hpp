// Rewrites what is declared __device__, __shared__, __constant__ or __managed__.
#pragma once

#include "tokens.hpp"

namespace simcc {

// Returns the last token that it has dealt with.
std::size_t rewriteMemorySpace(Tokens& tokens, std::size_t keyword, bool checked);

}  // namespace simcc
