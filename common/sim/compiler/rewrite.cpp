// What does not fit a pattern here is left as it is, so the compiler reports it at the user's line.
#include "rewrite.hpp"

#include "annotate.hpp"
#include "declarations.hpp"
#include "kernels.hpp"
#include "options.hpp"
#include "variables.hpp"

namespace simcc {
namespace {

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

// A keyword that makes no difference on the simulator, or none where it stands.
bool changesNothing(const Tokens& tokens, const Outline& outline, std::size_t index) {
    if (tokens[index] == "__noinline__") return !tokens.isAnyOf(index + 1, {")", ",", "]"});
    return tokens[index] == "__host__" ||
           (isMemorySpace(tokens, index) && outline.isInFieldOrParameter(index));
}

// The hooks are taken out of host code again, but by then they have driven its variables out of
// their registers.
void spareHostFunctions(Tokens& tokens, const Outline& outline) {
    for (const Function& function : outline.functions()) {
        const std::size_t first = function.head.begin;
        if (function.space == Space::host && function.isDefinition() && !function.isMember &&
            !tokens.isAnyOf(first, {"template", "extern", "[", "catch"}))
            tokens.insertBefore(first,
                                "__attribute__((no_sanitize(\"thread\"), no_sanitize_coverage)) ");
    }
}

}  // namespace

void rewrite(Tokens& tokens, const Outline& outline, const std::string& mode) {
    const bool checked = isChecked(mode);
    if (mode == "estimated") spareHostFunctions(tokens, outline);
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (tokens[index] == "__global__") {
            rewriteKernel(tokens, index, mode);
        } else if (changesNothing(tokens, outline, index)) {
            tokens.erase({index, index + 1});
        } else if (isMemorySpace(tokens, index)) {
            index = rewriteMemorySpace(tokens, index, checked);
        } else if (tokens[index] == "__launch_bounds__") {
            tokens.erase({index, tokens.skip(index + 1)});
        } else if (tokens[index] == "main" && tokens[index - 1] == "int") {
            mendReturns(tokens, index);
        } else if (isTriple(tokens, index, "<") && tokens[index - 1] != "operator") {
            rewriteLaunch(tokens, index);
        } else if (checked && !tokens.at(index).inSystemHeader) {
            annotateCall(tokens, index);
        }
    }
}

}  // namespace simcc
