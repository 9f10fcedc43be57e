// Says in CUDA's words what a beginner's usual compile errors mean.
#pragma once

#include "messages.hpp"
#include "outline.hpp"
#include "vocabulary.hpp"

namespace simcc {

// Puts a sentence of ours above each error that we know.
Messages explainErrors(const Messages& messages, const Tokens& tokens, const Outline& outline,
                       const Vocabulary& vocabulary);

// The same, for the preprocessor's errors.
Messages explainMissingHeaders(const Messages& messages);

// Our sentences on the linker's output. `source` is blamed where the linker names no line.
Messages explainLinking(std::string_view output, const std::string& source);

}  // namespace simcc
