// Tells the checks what only the source knows: the names of buffers and the sizes of host
// variables.
#pragma once

#include <string>

#include "tokens.hpp"

namespace simcc {

// Does nothing unless the token is the name in a call that allocates, copies or prints.
void annotateCall(Tokens& tokens, std::size_t name);

// Gives a mark to the floating-point variables of device code that have no initial value.
void markUnsetVariables(Tokens& tokens, Range body);

// Assembler lines that send one object's calls of the C library to the simulator's versions.
std::string redirections(const std::string& mode);

}  // namespace simcc
