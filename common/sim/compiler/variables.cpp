#include "variables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "annotate.hpp"
#include "declarations.hpp"

namespace simcc {
namespace {

enum class Scope { file, member, function };

Scope scopeOf(const Tokens& tokens, std::size_t index) {
    while (index > 0 && tokens[index - 1] != "{") {
        index = std::min(index - 1, tokens.partner(index - 1));
    }
    if (index == 0) return Scope::file;
    std::size_t head = index - 1;
    while (head > 0 && !tokens.isAnyOf(head - 1, {";", "{", "}"})) --head;
    const Range before{head, index - 1};
    if (contains(tokens, before, {"("})) return Scope::function;
    if (contains(tokens, before, {"namespace", "extern"})) return Scope::file;
    return contains(tokens, before, {"struct", "class", "union"}) ? Scope::member : Scope::function;
}

// Gives each variable of a declaration a hidden name, and its own name to a reference.
// `initializer` is a format of the two names.
void bindReferences(Tokens& tokens, Range declaration, const std::string& initializer) {
    bool hasType = false;
    const std::size_t firstValue = findOutsideBrackets(tokens, declaration.begin, {"="});
    for (const Range part : tokens.splitAtCommas(declaration, firstValue >= declaration.end)) {
        const auto name = declaredName(tokens, part, hasType);
        if (!name) continue;
        hasType = true;
        const std::string hidden = fmt::format("cuda_sim_{}", tokens[*name]);
        tokens.replace(*name, hidden);
        tokens.insertAfter(declaration.end,
                           fmt::format(fmt::runtime(initializer), tokens[*name], hidden));
    }
}

// extern __shared__ float tile[];   becomes
// typedef float hidden[]; auto& tile = dynamicShared<hidden>("tile");
// A declaration that stays `extern` lets the compiler refuse another type for that name, as nvcc
// does.
void rewriteDynamicShared(Tokens& tokens, Range declaration, const std::string& reference) {
    for (std::size_t index = declaration.begin; index < declaration.end; ++index) {
        if (tokens[index] == "extern") tokens.replace(index, "typedef");
        if (isAttribute(tokens, index)) tokens.erase({index, tokens.skip(index + 1)});
    }
    bindReferences(
        tokens, declaration,
        reference + "::cuda_sim::dynamicShared<{1}>(\"{0}\"); extern {1} {1}_of_one_type;");
}

// __shared__ float tile[16];   becomes
// static float hidden[16]; auto& tile = shared(hidden, "tile");
void rewriteShared(Tokens& tokens, std::size_t keyword, Range declaration, Scope scope) {
    const std::string reference = scope == Scope::file ? " static auto& {0} = " : " auto& {0} = ";
    if (contains(tokens, declaration, {"extern"}))
        return rewriteDynamicShared(tokens, declaration, reference);
    if (!contains(tokens, declaration, {"static"})) {
        std::size_t first = keyword;  // `static` may not come before `alignas`
        while (isAttribute(tokens, first + 1)) first = tokens.partner(first + 2);
        tokens.insertAfter(first, " static ");
    }
    bindReferences(tokens, declaration, reference + "::cuda_sim::shared({1}, \"{0}\");");
}

void rewriteGlobalVariable(Tokens& tokens, Range declaration) {
    // These may be needed at compile time or from another file, so they stay where they are.
    const Range head{declaration.begin, findOutsideBrackets(tokens, declaration.begin, {"=", "["})};
    const bool isScalar = tokens[head.end] != "[" && !contains(tokens, head, {"*"});
    if (contains(tokens, head, {"constexpr", "extern", "template", "inline"})) return;
    if (isScalar && contains(tokens, head, {"const"})) return;

    const char* storage = "device";
    if (contains(tokens, head, {"__constant__"})) storage = "constant";
    if (contains(tokens, head, {"__managed__"})) storage = "managed";
    bindReferences(tokens, declaration,
                   fmt::format(" static auto& {{0}} = ::cuda_sim::place({{1}}, "
                               "::cuda_sim::Storage::{}, \"{{0}}\");",
                               storage));
}

}  // namespace

std::size_t rewriteMemorySpace(Tokens& tokens, std::size_t keyword, bool checked) {
    tokens.erase({keyword, keyword + 1});
    if (!declaresVariable(tokens, keyword)) {
        const std::size_t body = findOutsideBrackets(tokens, keyword, {"{"});
        const bool isLambda = tokens[keyword - 1] == "]";  // which a kernel around it has covered
        if (checked && !isLambda && tokens[body] == "{")
            markUnsetVariables(tokens, {body, tokens.partner(body)});
        return keyword;
    }

    const Range declaration{startOfDeclaration(tokens, keyword),
                            findOutsideBrackets(tokens, keyword, {";"})};
    for (std::size_t index = keyword; index < declaration.end; ++index) {
        if (isMemorySpace(tokens, index)) tokens.erase({index, index + 1});
    }
    const Scope scope = scopeOf(tokens, declaration.begin);
    if (scope == Scope::member) return declaration.end;  // nvcc too ignores the keyword there
    if (contains(tokens, declaration, {"__shared__"})) {
        rewriteShared(tokens, keyword, declaration, scope);
    } else {
        rewriteGlobalVariable(tokens, declaration);
    }
    return declaration.end;
}

}  // namespace simcc
