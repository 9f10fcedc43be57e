// Searching in text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace simcc {

inline bool mentions(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

// `patterns` is a list of prefixes, with spaces between. One that ends in `$` must match in full.
bool matchesAny(std::string_view text, std::string_view patterns);

// Empty if either mark is missing.
std::string_view between(std::string_view text, std::string_view open, std::string_view close);

std::vector<std::string_view> linesOf(std::string_view text);
std::string replaced(std::string text, std::string_view part, std::string_view replacement);

}  // namespace simcc
