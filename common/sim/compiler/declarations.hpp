// Finds the parts of a C++ declaration among tokens.
#pragma once

#include <optional>

#include "tokens.hpp"

namespace simcc {

bool isAttribute(const Tokens& tokens, std::size_t index);
bool isMemorySpace(const Tokens& tokens, std::size_t index);
bool isQualifier(const Tokens& tokens, std::size_t index);
bool isBuiltInType(const Tokens& tokens, std::size_t index);
// Whether `mark` stands three times in a row, as in <<<.
bool isTriple(const Tokens& tokens, std::size_t index, std::string_view mark);

// The name in `const float* name`, `float name[4] = {...}` or `float (*name)[8]`.
std::optional<std::size_t> declaredName(const Tokens& tokens, Range declaration, bool hasType);

// The first of `stops` outside brackets, attributes and template arguments.
std::size_t findOutsideBrackets(const Tokens& tokens, std::size_t index,
                                std::initializer_list<std::string_view> stops);

std::size_t startOfDeclaration(const Tokens& tokens, std::size_t index);
bool contains(const Tokens& tokens, Range range, std::initializer_list<std::string_view> words);

// Whether the __device__ or the like at `keyword` belongs to a variable, and not to a function.
bool declaresVariable(const Tokens& tokens, std::size_t keyword);

}  // namespace simcc
