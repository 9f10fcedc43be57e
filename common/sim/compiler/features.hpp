// The parts of CUDA that the simulator lacks, so that a failed build can name the one in its way.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "messages.hpp"
#include "outline.hpp"
#include "vocabulary.hpp"

namespace simcc {

// The headers of CUDA's libraries that the preprocessor's output or messages name, whether it found
// NVIDIA's or none. An empty file can take their place: many programs include one and never use it.
std::set<std::string> cudaHeadersIn(std::string_view text);

// The first use of a feature that we lack, if the compiler's errors are about one.
std::optional<Message> unsupportedFeature(const Tokens& tokens, std::string_view errors,
                                          const std::set<std::string>& emptiedHeaders);

// The same for a name outside those features, if it looks like CUDA's and not like a slip.
std::optional<Message> unsupportedName(const Messages& messages, const Tokens& tokens,
                                       const Outline& outline, const Vocabulary& vocabulary);

// Shared headers have helpers for libraries that a program never uses. Returns whether any went.
bool eraseUnusedHelpers(Tokens& tokens, const Outline& outline, std::string_view errors,
                        const std::set<std::string>& emptiedHeaders);

}  // namespace simcc
