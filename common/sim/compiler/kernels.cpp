#include "kernels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "annotate.hpp"
#include "declarations.hpp"
#include "options.hpp"
#include "source_rules.hpp"

namespace simcc {
namespace {

constexpr int kArgumentBytes = 32764;

struct Parameter {
    std::string name;  // empty if it has none
    bool isPack;
};

std::vector<Parameter> parametersIn(const Tokens& tokens, Range list) {
    std::vector<Parameter> parameters;
    if (list.begin == list.end || tokens.spell(list) == "void") return parameters;
    for (const Range part : tokens.splitAtCommas(list, true)) {
        const bool isPack = tokens[part.end - 2] == "..." && tokens.isWord(part.end - 1);
        const auto name = isPack ? part.end - 1 : declaredName(tokens, part, false);
        parameters.push_back({name ? std::string(tokens[*name]) : "", isPack});
    }
    return parameters;
}

// `pattern` is a format of a parameter's name, its type, the dots of a pack, and its address. One
// without a name only keeps its place, as a reference that nothing uses.
std::string listed(const std::vector<Parameter>& parameters, const char* pattern) {
    std::string text;
    for (const auto& [name, isPack] : parameters) {
        if (!text.empty()) text += ", ";
        text += fmt::format(fmt::runtime(pattern), name,
                            name.empty() ? "char&" : fmt::format("decltype({})", name),
                            isPack ? "..." : "",
                            name.empty() ? "\"\"" : fmt::format("__builtin_addressof({})", name));
    }
    return text;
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

}  // namespace

// __global__ void add(float* sum, int n) { BODY }
//
// becomes a host function that hands its body to the simulator:
//
// void add(float* sum, int n) {
//     runKernel<decltype(sum), decltype(n)>(
//         "add", mode, bound, {parameter<decltype(sum)>("sum"), ...}, {&sum, &n},
//         [](Own<decltype(sum)> sum, Own<decltype(n)> n) { BODY });
// }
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

    const std::vector<Parameter> parameters =
        parametersIn(tokens, {open + 1, tokens.partner(open)});
    const std::size_t end = tokens.partner(body);
    if (isChecked(mode)) markUnsetVariables(tokens, {body, end});
    for (std::size_t index = body; index < end; ++index) {
        if (tokens.isAnyOf(index, {"__func__", "__FUNCTION__"})) {
            tokens.replace(index, fmt::format("\"{}\"", tokens[open - 1]));
        }
    }
    tokens.insertBefore(
        body, fmt::format("{{ static_assert(::cuda_sim::kBytesOf<{0}> <= {1}, \"{2}the arguments "
                          "of a kernel can hold 32 KB: "
                          "copy large data to cudaMalloc memory, and pass a pointer\"); "
                          "::cuda_sim::runKernel<{0}>(__func__, ::cuda_sim::Mode::{3}, "
                          "::cuda_sim::launchBound{4}, {{{5}}}, {{{6}}}, []({7}) {8}-> void ",
                          listed(parameters, "{1}{2}"), kArgumentBytes, kOurAssertion, mode, bound,
                          listed(parameters, "::cuda_sim::parameter<{1}>(\"{0}\"){2}"),
                          listed(parameters, "(void*){3}{2}"),
                          listed(parameters, "::cuda_sim::Own<{1}>{2} {0}"),
                          mode == "estimated" ? "__attribute__((always_inline)) " : ""));
    tokens.insertAfter(end, "); }");
}

void keepLocalsToTheEnd(Tokens& tokens, const Outline& outline) {
    for (const Function& function : outline.functions()) {
        if (function.space == Space::kernel && function.isDefinition())
            tokens.insertBefore(tokens.partner(function.body.begin), " asm(\"nop\"); ");
    }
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

}  // namespace simcc
