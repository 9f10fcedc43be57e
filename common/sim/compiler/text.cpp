#include "text.hpp"

#include <algorithm>

namespace simcc {

bool matchesAny(std::string_view text, std::string_view patterns) {
    while (!patterns.empty()) {
        const std::string_view pattern = patterns.substr(0, patterns.find(' '));
        const bool whole = pattern.ends_with('$');
        if (whole ? text == pattern.substr(0, pattern.size() - 1) : text.starts_with(pattern)) {
            return true;
        }
        patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
    }
    return false;
}

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
    if (!mentions(text, open)) return {};
    text.remove_prefix(text.find(open) + open.size());
    return mentions(text, close) ? text.substr(0, text.find(close)) : std::string_view();
}

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

std::string replaced(std::string text, std::string_view part, std::string_view replacement) {
    for (auto at = text.find(part); at != std::string::npos;
         at = text.find(part, at + replacement.size())) {
        text.replace(at, part.size(), replacement);
    }
    return text;
}

}  // namespace simcc
