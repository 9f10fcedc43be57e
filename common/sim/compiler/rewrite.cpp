// What does not fit a pattern here is left as it is, so the compiler reports it at the user's line.
#include "rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "annotate.hpp"

namespace simcc {
namespace {

// ---- Declarations

bool isAttribute(const Tokens& tokens, std::size_t index) {
    return tokens.isAnyOf(index, {"__attribute__", "alignas", "__launch_bounds__"});
}

bool isMemorySpace(const Tokens& tokens, std::size_t index) {
    return tokens.isAnyOf(index, {"__device__", "__shared__", "__constant__", "__managed__"});
}

bool isQualifier(const Tokens& tokens, std::size_t index) {
    return isMemorySpace(tokens, index) ||
           tokens.isAnyOf(index, {"const", "volatile", "__restrict__", "__restrict", "static",
                                  "extern", "struct", "class", "enum", "typename", "register"});
}

bool isBuiltInType(const Tokens& tokens, std::size_t index) {
    return tokens.isAnyOf(index, {"void", "bool", "char", "short", "int", "long", "float", "double",
                                  "signed", "unsigned"});
}

// The name in `const float* name`, `float name[4] = {...}` or `float (*name)[8]`.
std::optional<std::size_t> declaredName(const Tokens& tokens, Range declaration, bool hasType) {
    std::optional<std::size_t> name;
    for (std::size_t index = declaration.begin; index < declaration.end;
         index = tokens.skip(index)) {
        if (tokens[index] == "...") return std::nullopt;
        if (tokens[index] == "=") break;
        if (tokens[index] == "(" && tokens[index + 1] == "*") {
            return declaredName(tokens, {index + 1, tokens.partner(index)}, true);
        }
        if (tokens.isAnyOf(index, {"::", ">", "*"})) name.reset();
        if (!tokens.isWord(index) || isQualifier(tokens, index) || isAttribute(tokens, index)) {
            continue;
        }
        if (hasType && !isBuiltInType(tokens, index) && tokens[index - 1] != "::") name = index;
        hasType = true;
    }
    return name;
}

// The first of `stops` outside brackets, attributes and template arguments.
std::size_t findOutsideBrackets(const Tokens& tokens, std::size_t index,
                                std::initializer_list<std::string_view> stops) {
    for (int angles = 0; index < tokens.size(); index = tokens.skip(index)) {
        if (tokens[index] == ";" || (angles == 0 && tokens.isAnyOf(index, stops))) break;
        if (tokens[index] == "<") ++angles;
        if (tokens[index] == ">" && angles > 0) --angles;
        if (isAttribute(tokens, index) || tokens[index] == "decltype") ++index;
    }
    return index;
}

std::size_t startOfDeclaration(const Tokens& tokens, std::size_t index) {
    while (index > 0 && !tokens.isAnyOf(index - 1, {";", "{", "}", ":"})) --index;
    return index;
}

bool contains(const Tokens& tokens, Range range, std::initializer_list<std::string_view> words) {
    for (std::size_t index = range.begin; index < range.end; index = tokens.skip(index)) {
        if (tokens.isAnyOf(index, words)) return true;
    }
    return false;
}

// ---- Kernels

// __global__ void add(float* sum, int n) { BODY }
//
// becomes a host function that hands its body to the simulator:
//
// void add(float* sum, int n) {
//     runKernel("add", mode, bound, {argument("sum", sum), ...},
//               [=]() mutable { [&](decltype(sum) sum, decltype(n) n) { BODY }(sum, n); });
// }
//
// The inner lambda makes the parameters local variables again, which the checks need not watch.
void rewriteKernel(Tokens& tokens, std::size_t keyword, const std::string& mode) {
    tokens.erase({keyword, keyword + 1});
    const std::size_t open = findOutsideBrackets(tokens, keyword, {"("});
    const std::size_t body = findOutsideBrackets(tokens, tokens.skip(open), {"{"});
    if (tokens[open] != "(" || tokens[body] != "{") return;

    std::string bound = "()";
    for (std::size_t index = startOfDeclaration(tokens, keyword); index < body; ++index) {
        if (tokens[index] == "__launch_bounds__") {
            bound = tokens.spell({index + 1, tokens.skip(index + 1)});
        }
    }

    std::string arguments;
    std::string parameters;
    std::string names;
    std::string captures = "=";
    for (const Range parameter : tokens.splitAtCommas({open + 1, tokens.partner(open)}, true)) {
        const auto name = declaredName(tokens, parameter, false);
        if (!name) continue;
        if (tokens[*name - 1] == "&") captures += fmt::format(", &{}", tokens[*name]);
        const char* comma = names.empty() ? "" : ", ";
        arguments += fmt::format("{0}::cuda_sim::argument(\"{1}\", {1})", comma, tokens[*name]);
        parameters += fmt::format("{0}decltype({1}) {1}", comma, tokens[*name]);
        names += fmt::format("{}{}", comma, tokens[*name]);
    }

    const std::size_t end = tokens.partner(body);
    if (mode != "plain") markUnsetVariables(tokens, {body, end});
    for (std::size_t index = body; index < end; ++index) {
        if (tokens.isAnyOf(index, {"__func__", "__FUNCTION__"})) {
            tokens.replace(index, fmt::format("\"{}\"", tokens[open - 1]));
        }
    }
    tokens.insertBefore(
        body, fmt::format("{{ ::cuda_sim::runKernel(__func__, ::cuda_sim::Mode::{}, "
                          "::cuda_sim::launchBound{}, {{{}}}, [{}]() mutable {{ [&]({}) -> void ",
                          mode, bound, mode == "plain" ? "" : arguments, captures, parameters));
    tokens.insertAfter(end, fmt::format("({}); }}); }}", names));
}

// ---- Launches

bool isTriple(const Tokens& tokens, std::size_t index, std::string_view mark) {
    return tokens[index] == mark && tokens[index + 1] == mark && tokens[index + 2] == mark;
}

std::size_t openingAngle(const Tokens& tokens, std::size_t index) {
    for (int angles = 0; index < tokens.size(); --index) {
        if (tokens[index] == ")") index = std::min(index, tokens.partner(index));
        if (tokens[index] == ">") ++angles;
        if (tokens[index] == "<" && --angles == 0) break;
    }
    return index;
}

// Where `kernel`, `space::kernel<16>`, `kernels[i]` or `(*pointer)` starts, given its last token.
std::size_t startOfCallee(const Tokens& tokens, std::size_t last) {
    const auto isName = [&](std::size_t index) {
        return tokens.isWord(index) && !tokens.isAnyOf(index, {"if", "else", "do", "return"});
    };
    if (last >= tokens.size() - 1) return tokens.size();  // a bracket was never opened
    if (tokens[last] == ">") return startOfCallee(tokens, openingAngle(tokens, last) - 1);
    if (tokens[last] == "]") return startOfCallee(tokens, tokens.partner(last) - 1);
    if (tokens[last] == ")") {
        const std::size_t open = tokens.partner(last);
        return isName(open - 1) ? startOfCallee(tokens, open - 1) : open;
    }
    if (!tokens.isAnyOf(last - 1, {"::", ".", "->"})) return last;
    const bool isGlobal = tokens[last - 1] == "::" && !isName(last - 2) && tokens[last - 2] != ">";
    return isGlobal ? last - 1 : startOfCallee(tokens, last - 2);
}

// add<<<grid, block>>>(sum, n)   becomes   (configureLaunch(file, line, grid, block), add(sum, n))
void rewriteLaunch(Tokens& tokens, std::size_t open) {
    std::size_t close = open + 3;
    while (close < tokens.size() && !(isTriple(tokens, close, ">") && tokens[close + 3] == "(")) {
        if (tokens[close] == ";") return;
        close = tokens.skip(close);
    }
    const Range callee{startOfCallee(tokens, open - 1), open};
    if (close >= tokens.size() || callee.begin >= open) return;

    tokens.erase({callee.begin, open + 3});
    tokens.replace(callee.begin, fmt::format("(::cuda_sim::configureLaunch(\"{}\", {}, ",
                                             tokens.at(open).file, tokens.at(open).line));
    tokens.erase({close, close + 3});
    tokens.replace(close, "), " + tokens.spell(callee));
    tokens.insertAfter(tokens.partner(close + 3), ")");
}

// ---- Variables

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
void rewriteDynamicShared(Tokens& tokens, Range declaration) {
    for (std::size_t index = declaration.begin; index < declaration.end; ++index) {
        if (tokens[index] == "extern") tokens.replace(index, "typedef");
        if (isAttribute(tokens, index)) tokens.erase({index, tokens.skip(index + 1)});
    }
    bindReferences(tokens, declaration, " auto& {0} = ::cuda_sim::dynamicShared<{1}>(\"{0}\");");
}

// Blocks run one at a time, so a shared variable is a static one. When checking,
// __shared__ float tile[16];   becomes
// static float hidden[16]; auto& tile = place(hidden, Storage::shared, "tile");
void rewriteShared(Tokens& tokens, std::size_t keyword, Range declaration, bool checked) {
    if (contains(tokens, declaration, {"extern"})) return rewriteDynamicShared(tokens, declaration);
    if (!contains(tokens, declaration, {"static"})) {
        std::size_t first = keyword;  // `static` may not come before `alignas`
        while (isAttribute(tokens, first + 1)) first = tokens.partner(first + 2);
        tokens.insertAfter(first, " static ");
    }
    if (!checked) return;
    bindReferences(tokens, declaration,
                   " auto& {0} = ::cuda_sim::place({1}, ::cuda_sim::Storage::shared, \"{0}\");");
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

bool declaresVariable(const Tokens& tokens, std::size_t keyword) {
    if (tokens[keyword - 1] == "]") return false;  // a lambda
    const std::size_t stop = findOutsideBrackets(tokens, keyword, {"(", "=", "[", "operator"});
    return tokens[stop] == "(" ? tokens[stop + 1] == "*" : tokens[stop] != "operator";
}

// Returns the last token that it has dealt with.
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
    if (contains(tokens, declaration, {"__shared__"})) {
        rewriteShared(tokens, keyword, declaration, checked);
    } else {
        rewriteGlobalVariable(tokens, declaration);
    }
    return declaration.end;
}

// nvcc only warns of a bare `return;` in main.
void mendReturns(Tokens& tokens, std::size_t main) {
    const std::size_t body = tokens.skip(main + 1);
    if (tokens[main + 1] != "(" || tokens[body] != "{") return;
    for (std::size_t index = body; index < tokens.partner(body); ++index) {
        const bool startsLambda =
            tokens[index] == "[" && tokens.isAnyOf(index - 1, {"=", "(", ",", "{", "}", ";"});
        if (startsLambda || tokens.isAnyOf(index, {"struct", "class"}))
            return;  // those have returns of their own
        if (tokens[index] == "return" && tokens[index + 1] == ";") tokens.insertAfter(index, " 0");
    }
}

}  // namespace

std::string rewrite(Tokens& tokens, const std::string& mode) {
    const bool checked = mode != "plain";
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (tokens[index] == "__global__") {
            rewriteKernel(tokens, index, mode);
        } else if (isMemorySpace(tokens, index)) {
            index = rewriteMemorySpace(tokens, index, checked);
        } else if (tokens[index] == "__launch_bounds__") {
            tokens.erase({index, tokens.skip(index + 1)});
        } else if (tokens[index] == "__noinline__" && !tokens.isAnyOf(index + 1, {")", ",", "]"})) {
            tokens.erase({index, index + 1});
        } else if (tokens[index] == "main" && tokens[index - 1] == "int") {
            mendReturns(tokens, index);
        } else if (isTriple(tokens, index, "<") && tokens[index - 1] != "operator") {
            rewriteLaunch(tokens, index);
        } else if (checked && !tokens.at(index).inSystemHeader) {
            annotateCall(tokens, index);
        }
    }
    return tokens.edited() + redirections(checked);
}

}  // namespace simcc
