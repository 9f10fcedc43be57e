// What -ftrivial-auto-var-init=pattern does, for g++ 11, which lacks it.
#pragma once

#include "outline.hpp"

namespace simcc {

// Fills the numbers, pointers and arrays of them that have no initial value with that pattern.
void fillUnsetVariables(Tokens& tokens, const Outline& outline);

}  // namespace simcc
