#include "outline.hpp"

#include <algorithm>
#include <optional>

#include "declarations.hpp"

namespace simcc {
namespace {

// The ( that opens a function's parameters, if these tokens declare one.
std::optional<std::size_t> parameterList(const Tokens& tokens, Range head) {
    std::size_t open = findOutsideBrackets(tokens, head.begin, {"(", "=", "{", "operator"});
    if (tokens[open] == "operator") {
        open += 2;  // the first ( of operator() is part of its name
        while (open < head.end && tokens[open] != "(") ++open;
    }
    const bool isFunction = open < head.end && tokens[open] == "(" && tokens[open + 1] != "*";
    return isFunction ? std::optional(open) : std::nullopt;
}

// In `Point() : x{0} {}`, the first brace does not open the body.
bool opensMemberValue(const Tokens& tokens, std::size_t parameters, std::size_t brace) {
    return contains(tokens, {parameters, brace}, {":"}) &&
           (tokens.isWord(brace - 1) || tokens[brace - 1] == ">");
}

std::string_view functionName(const Tokens& tokens, Range beforeParameters) {
    if (contains(tokens, beforeParameters, {"operator"})) return "operator";
    for (std::size_t index = beforeParameters.begin; index < beforeParameters.end; ++index) {
        if (tokens.isWord(index) && afterName(tokens, index) == beforeParameters.end) {
            return tokens[index];
        }
    }
    return {};
}

Space declaredSpace(const Tokens& tokens, Range head) {
    if (contains(tokens, head, {"__global__"})) return Space::kernel;
    const bool onHost = contains(tokens, head, {"__host__"});
    if (contains(tokens, head, {"__device__"})) return onHost ? Space::both : Space::device;
    const bool isSpecialization = tokens[head.begin] == "template" && tokens[head.begin + 2] == ">";
    return isSpecialization ? Space::unknown : Space::host;
}

// The whole of a local class, or of a lambda with a space of its own, given its keyword.
std::optional<Range> nestedDefinition(const Tokens& tokens, std::size_t keyword) {
    const bool isLambda = tokens.isAnyOf(keyword, {"__device__", "__host__"}) &&
                          tokens.isAnyOf(keyword - 1, {"]", ")", "mutable"});
    if (!isLambda && !tokens.isAnyOf(keyword, {"struct", "class", "union"})) return std::nullopt;
    const std::size_t brace = findOutsideBrackets(tokens, keyword, {"{", ")"});
    if (tokens[brace] != "{") return std::nullopt;
    std::size_t first = keyword;
    while (isLambda && first > 0 && tokens[first] != "[") --first;
    return Range{first, std::min(tokens.skip(brace), tokens.size())};
}

}  // namespace

std::size_t afterName(const Tokens& tokens, std::size_t name) {
    if (tokens[name + 1] != "<" || tokens[name + 2] == "<") return name + 1;
    int angles = 0;
    for (std::size_t index = name + 1; index < tokens.size() && tokens[index] != ";";
         index = tokens.skip(index)) {
        if (tokens[index] == "<") ++angles;
        if (tokens[index] == ">" && --angles == 0) return index + 1;
    }
    return name + 1;
}

Outline::Outline(const Tokens& tokens) : tokens_(tokens), owners_(tokens.size()) {
    scan({0, tokens.size()}, 0, false);
    for (const Function& function : functions_) byName_.emplace(function.name, &function);
    doubtDisagreements();
    for (const Function& function : functions_) claimTokens(function);
}

std::vector<const Function*> Outline::named(std::string_view name) const {
    std::vector<const Function*> found;
    for (auto [next, end] = byName_.equal_range(name); next != end; ++next) {
        found.push_back(next->second);
    }
    return found;
}

Space Outline::spaceOf(std::string_view name) const {
    const auto all = named(name);
    const auto agrees = [&](const Function* function) { return function->space == all[0]->space; };
    return !all.empty() && std::ranges::all_of(all, agrees) ? all[0]->space : Space::unknown;
}

bool Outline::isInFieldOrParameter(std::size_t token) const {
    const auto holds = [&](Range range) { return range.begin <= token && token < range.end; };
    return std::ranges::any_of(fields_, holds) ||
           std::ranges::any_of(functions_, holds, &Function::parameters);
}

void Outline::scan(Range range, std::size_t scope, bool inClass) {
    std::size_t start = range.begin;
    for (std::size_t index = start; index < range.end; index = tokens_.skip(index)) {
        const std::size_t next = tokens_.skip(index);
        if (!tokens_.at(index).inUsersFile ||
            tokens_.isAnyOf(index - 1, {"public", "protected", "private"})) {
            if (tokens_[index] == ":" || !tokens_.at(index).inUsersFile) start = next;
            continue;
        }
        if (!tokens_.isAnyOf(index, {";", "{"}) || next > tokens_.size()) continue;

        const Range head{start, index};
        const Range inside{index + 1, next - 1};
        const auto open = parameterList(tokens_, head);
        if (tokens_[index] == ";") {
            if (open) add(start, *open, {}, scope, inClass);
            if (!open && inClass) fields_.push_back(head);
        } else if (contains(tokens_, head, {"namespace"})) {
            scan(inside, index, false);
        } else if (tokens_[index - 2] == "extern") {
            scan(inside, scope, false);
        } else if (open && !opensMemberValue(tokens_, *open, index)) {
            add(start, *open, {index, next}, scope, inClass);
        } else if (!open && contains(tokens_, head, {"struct", "class", "union"})) {
            const bool isValue = tokens_[index - 1] == "=" || contains(tokens_, head, {"enum"});
            if (!isValue) scan(inside, index, true);
        } else {
            continue;  // the braces hold a value, and the declaration goes on
        }
        start = next;
    }
}

void Outline::add(std::size_t start, std::size_t open, Range body, std::size_t scope,
                  bool inClass) {
    if (tokens_[start] == "template" && tokens_[start + 1] != "<") return;  // an instantiation
    const Range head{start, tokens_.skip(open)};
    functions_.push_back({
        .name = functionName(tokens_, {start, open}),
        .head = head,
        .parameters = {open + 1, head.end - 1},
        .body = body,
        .space = declaredSpace(tokens_, {start, std::max(head.end, body.begin)}),
        .scope = scope,
        .isMember = inClass && !contains(tokens_, head, {"friend"}),
        .isOnDemand =
            inClass || contains(tokens_, head, {"template", "inline", "static", "constexpr"}),
    });
}

// A definition need not repeat the __device__ of its declaration, and which of several with one
// name is its own takes types to tell.
void Outline::doubtDisagreements() {
    for (Function& function : functions_) {
        for (const Function* other : named(function.name)) {
            if (function.isDefinition() && !other->isDefinition() &&
                other->space != function.space) {
                function.space = Space::unknown;
            }
        }
    }
}

void Outline::claimTokens(const Function& function) {
    const auto give = [&](Range range, const Function* owner) {
        for (std::size_t index = range.begin; index < range.end; ++index) owners_[index] = owner;
    };
    give({function.head.begin, function.body.end}, &function);
    for (std::size_t index = function.body.begin; index < function.body.end; ++index) {
        if (const auto nested = nestedDefinition(tokens_, index)) give(*nested, nullptr);
    }
}

}  // namespace simcc
