// Rewrites kernels and their launches.
#pragma once

#include <string>

#include "outline.hpp"
#include "tokens.hpp"

namespace simcc {

// `mode` is "plain", "checked" or "profiled".
void rewriteKernel(Tokens& tokens, std::size_t keyword, const std::string& mode);

// For a debugger. A lambda's locals are gone at its closing brace, so this gives each kernel an
// instruction there that still has them.
void keepLocalsToTheEnd(Tokens& tokens, const Outline& outline);

// `open` is the first token of <<<.
void rewriteLaunch(Tokens& tokens, std::size_t open);

}  // namespace simcc
