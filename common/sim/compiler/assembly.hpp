// Which functions and variables the user's code refers to, and where. The compiler has worked that
// out, through all overloads and templates, and its unoptimised assembly shows it with positions.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "outline.hpp"

namespace simcc {

struct Reference {
    std::size_t token;  // somewhere in the expression
    std::string_view symbol;
    bool isCall;  // certainly; some calls load the address first
};

struct Definition {
    enum class Kind { function, variable, constant };

    Kind kind = Kind::function;
    std::string file;                  // of a function
    const Function* source = nullptr;  // if it is the user's; for a lambda, the function around it
};

struct Assembly {
    std::vector<Reference> references;
    std::map<std::string_view, Definition> definitions;  // by symbol
    std::set<const Function*> compiled;                  // which leaves out unused templates
};

// `text` is what g++ or clang made of tokens.edited(), for x86-64 or ARM64. It must stay alive.
Assembly readAssembly(std::string_view text, const Tokens& tokens, const Outline& outline);

// The names that a symbol starts with: std and vector for _ZNSt6vectorIiSaIiEEixEm.
std::vector<std::string_view> namesIn(std::string_view symbol);

}  // namespace simcc
