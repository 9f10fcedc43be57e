#include "host_loops.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "declarations.hpp"
#include "text.hpp"

namespace simcc {
namespace {

constexpr std::string_view kHarmlessBeforeParenthesis =
    "for$ if$ sizeof$ float$ double$ int$ size$ abs$ fabs fma fmin max$ min$ exp tanh sqrt pow";

struct HostLoop {
    Range condition;
    Range body;
};

// The token after the statement that starts at `index`.
std::size_t afterStatement(const Tokens& tokens, std::size_t index) {
    if (tokens[index] == "{") return tokens.skip(index);
    if (tokens.isAnyOf(index, {"for", "if", "while"})) {
        const std::size_t end = afterStatement(tokens, tokens.skip(index + 1));
        const bool hasElse = tokens[index] == "if" && tokens[end] == "else";
        return hasElse ? afterStatement(tokens, end + 1) : end;
    }
    while (index < tokens.size() && tokens[index] != ";") index = tokens.skip(index);
    return index + 1;
}

// Only a loop of the form `for (start; condition; step)`.
std::optional<HostLoop> hostLoopAt(const Tokens& tokens, std::size_t keyword) {
    if (tokens[keyword] != "for" || tokens[keyword + 1] != "(") return std::nullopt;
    const std::size_t close = tokens.partner(keyword + 1);
    std::vector<std::size_t> semicolons;
    for (std::size_t index = keyword + 2; index < close; index = tokens.skip(index)) {
        if (tokens[index] == ";") semicolons.push_back(index);
    }
    if (semicolons.size() != 2) return std::nullopt;
    const Range condition{semicolons[0] + 1, semicolons[1]};
    const bool compares = contains(tokens, condition, {"<", ">", "!"}) &&
                          !tokens.isWord(condition.begin + 1);  // which would be a declaration
    if (!compares) return std::nullopt;
    return HostLoop{condition,
                    {close + 1, std::min(afterStatement(tokens, close + 1), tokens.size())}};
}

std::vector<HostLoop> outermostLoops(const Tokens& tokens, Range range) {
    std::vector<HostLoop> loops;
    for (std::size_t index = range.begin; index < range.end; ++index) {
        if (const auto loop = hostLoopAt(tokens, index)) {
            loops.push_back(*loop);
            index = loop->body.end - 1;
        }
    }
    return loops;
}

// Whether it calls, prints, launches and allocates nothing, and ends only by its condition.
bool onlyCalculates(const Tokens& tokens, Range range) {
    for (std::size_t index = range.begin; index < range.end; ++index) {
        const bool calls = tokens.isWord(index) && tokens[index + 1] == "(" &&
                           !matchesAny(tokens[index], kHarmlessBeforeParenthesis);
        const bool shifts = tokens.isAnyOf(index, {"<", ">"}) && tokens[index + 1] == tokens[index];
        if (calls || shifts || tokens.isAnyOf(index, {"new", "break", "return", "goto", "throw"}))
            return false;
    }
    return true;
}

void watchLoopsIn(Tokens& tokens, const Outline& outline, Range range) {
    for (const HostLoop& outer : outermostLoops(tokens, range)) {
        if (outline.around(outer.condition.begin) == nullptr) continue;  // a lambda for the device
        if (!onlyCalculates(tokens, outer.body)) {
            watchLoopsIn(tokens, outline, outer.body);
            continue;
        }
        std::vector<HostLoop> middle = outermostLoops(tokens, outer.body);
        std::erase_if(middle, [&](const HostLoop& loop) {
            return outermostLoops(tokens, loop.body).empty();
        });
        if (middle.empty()) continue;
        tokens.insertBefore(outer.condition.begin, " cudaSimOuterLoopGoesOn((");
        tokens.insertBefore(outer.condition.end, fmt::format("), __builtin_FILE(), {})",
                                                             tokens.at(outer.condition.end).line));
        for (const HostLoop& loop : middle) {
            tokens.insertBefore(loop.condition.begin, " cudaSimInnerLoopGoesOn((");
            tokens.insertBefore(loop.condition.end, "))");
        }
    }
}

}  // namespace

void watchHostLoops(Tokens& tokens, const Outline& outline) {
    for (const Function& function : outline.functions()) {
        if (function.space == Space::host && !contains(tokens, function.head, {"constexpr"}))
            watchLoopsIn(tokens, outline, function.body);
    }
}

}  // namespace simcc
