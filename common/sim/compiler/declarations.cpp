#include "declarations.hpp"

namespace simcc {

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

bool isTriple(const Tokens& tokens, std::size_t index, std::string_view mark) {
    return tokens[index] == mark && tokens[index + 1] == mark && tokens[index + 2] == mark;
}

bool declaresVariable(const Tokens& tokens, std::size_t keyword) {
    if (tokens[keyword - 1] == "]") return false;  // a lambda
    const std::size_t stop = findOutsideBrackets(tokens, keyword, {"(", "=", "[", "operator"});
    return tokens[stop] == "(" ? tokens[stop + 1] == "*" : tokens[stop] != "operator";
}

}  // namespace simcc
