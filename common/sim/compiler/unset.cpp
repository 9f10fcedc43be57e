#include "unset.hpp"

#include <fmt/format.h>

#include "declarations.hpp"
#include "text.hpp"

namespace simcc {
namespace {

bool isNumberType(const Tokens& tokens, std::size_t index) {
    return isBuiltInType(tokens, index) ||
           matchesAny(tokens[index], "size_t$ uint$ int32_t$ int64_t$ uint32_t$ uint64_t$");
}

// Whether a statement starts here that declares numbers, or pointers to anything.
bool startsPlainDeclaration(const Tokens& tokens, std::size_t index) {
    if (!tokens.isAnyOf(index - 1, {"{", "}", ";"}) && tokens[index - 2] != "for") return false;
    if (tokens[index] == "const") ++index;
    return isNumberType(tokens, index) ||
           (tokens.isWord(index) && tokens[index + 1] == "*" &&
            tokens.isAnyOf(index + 3, {";", ","}) &&
            !tokens.isAnyOf(index, {"return", "delete", "throw", "else", "do"}));
}

// A statement after the declaration does it, since a jump may not pass an initial value.
// int i, cells[4];   becomes   int i, cells[4]; i = (decltype(i))PATTERN; memset(cells, ...);
void fillDeclared(Tokens& tokens, Range declaration, bool floatsAreMarked) {
    if (contains(tokens, declaration, {"static", "extern", "__shared__", "constexpr"})) return;
    const bool isInLoopHead = tokens[declaration.begin - 1] == "(";
    const bool isNumber = isNumberType(tokens, declaration.begin);
    const bool isFloating = tokens.isAnyOf(declaration.begin, {"float", "double"});
    for (const Range part : tokens.splitAtCommas(declaration, false)) {
        const auto name = declaredName(tokens, part, part.begin != declaration.begin);
        if (!name || contains(tokens, part, {"=", "(", "{", "&", ">"})) continue;
        const std::string_view variable = tokens[*name];
        const bool isPointer = contains(tokens, part, {"*"});
        bool isUsedAtOnce = false;
        for (std::size_t index = part.end; index < declaration.end; ++index) {
            isUsedAtOnce = isUsedAtOnce || tokens[index] == variable;
        }
        if (isUsedAtOnce || (!isNumber && !isPointer)) continue;

        std::string value = fmt::format("(decltype({}))0xFEFEFEFEFEFEFEFE", variable);
        if (isFloating && !isPointer) value = "-0x1.FDFDFCp126f";  // a float of the same bytes
        if (tokens[*name + 1] == "[") {
            if (isInLoopHead) continue;
            tokens.insertAfter(
                declaration.end,
                fmt::format(" __builtin_memset((void*){0}, 0xFE, sizeof {0});", variable));
        } else if (isFloating && !isPointer && floatsAreMarked) {
            continue;
        } else if (isInLoopHead) {
            tokens.insertAfter(*name, " = " + value);
        } else {
            tokens.insertAfter(declaration.end, fmt::format(" {} = {};", variable, value));
        }
    }
}

}  // namespace

void fillUnsetVariables(Tokens& tokens, const Outline& outline) {
    for (const Function& function : outline.functions()) {
        for (std::size_t index = function.body.begin + 1; index < function.body.end; ++index) {
            if (outline.around(index) != &function || !startsPlainDeclaration(tokens, index)) {
                continue;
            }
            std::size_t end = index;
            while (end < function.body.end && !tokens.isAnyOf(end, {";", ":", ")", "}"})) {
                end = tokens.skip(end);
            }
            if (tokens[end] == ";")
                fillDeclared(tokens, {index, end}, function.space != Space::host);
        }
    }
}

}  // namespace simcc
