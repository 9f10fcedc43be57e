// CUDA's rules on what host code and device code may call and use.
// Only what nvcc certainly refuses is an error here.
#pragma once

#include "assembly.hpp"
#include "messages.hpp"

namespace simcc {

Messages checkSpaces(const Tokens& tokens, const Outline& outline, const Assembly& assembly);

}  // namespace simcc
