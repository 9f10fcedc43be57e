// The warnings that are nearly always bugs.
#pragma once

#include "messages.hpp"
#include "outline.hpp"

namespace simcc {

constexpr const char* kWarningFlags =
    "-Wparentheses -Wreturn-type -Wunused-value -Wempty-body -Wuninitialized -Wvla";

// Rewords the compiler's warnings, drops those about style, and adds our own. Errors stay.
Messages chooseWarnings(const Messages& messages, const Tokens& tokens, const Outline& outline);

}  // namespace simcc
