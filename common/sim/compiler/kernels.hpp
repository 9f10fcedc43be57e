// Rewrites kernels and their launches.
#pragma once

#include <string>

#include "tokens.hpp"

namespace simcc {

// `mode` is "plain", "checked" or "profiled".
void rewriteKernel(Tokens& tokens, std::size_t keyword, const std::string& mode);

// `open` is the first token of <<<.
void rewriteLaunch(Tokens& tokens, std::size_t open);

}  // namespace simcc
