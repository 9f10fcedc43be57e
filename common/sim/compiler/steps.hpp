// For --steps: makes device code tell the trace of each statement, with what it set or decided.
#pragma once

#include "outline.hpp"

namespace simcc {

void noteSteps(Tokens& tokens, const Outline& outline);

}  // namespace simcc
