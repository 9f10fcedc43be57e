#include "annotate.hpp"

#include <fmt/format.h>

#include <span>

#include "options.hpp"

namespace simcc {
namespace {

std::string asLiteral(std::string text) {
    std::erase_if(text, [](char letter) { return letter == '"' || letter == '\\'; });
    return fmt::format("\"{}\"", text);
}

// cudaMalloc((void**)&input, bytes)   becomes   cudaMalloc((void**)named("input", &input), bytes)
void nameDeviceBuffer(Tokens& tokens, Range argument) {
    std::size_t ampersand = argument.begin;
    while (ampersand < argument.end && tokens[ampersand] != "&") ++ampersand;
    if (ampersand == argument.end || !tokens.isAnyOf(ampersand - 1, {"(", ")"})) return;

    std::size_t end = ampersand;
    while (end < argument.end && tokens[end] != ")") end = tokens.skip(end);
    const std::string name = asLiteral(tokens.spell({ampersand + 1, end}));
    tokens.insertBefore(ampersand, fmt::format("::cuda_sim::named({}, ", name));
    tokens.insertBefore(end, ")");
}

// input = (float*)malloc(bytes)   becomes   input = (float*)malloc(named("input", (float*)0,
// bytes))
void nameHostBuffer(Tokens& tokens, std::size_t function, Range argument) {
    const std::size_t cast = tokens.partner(function - 1);
    const bool fits = tokens[function - 1] == ")" && tokens[function - 2] == "*" &&
                      tokens[cast - 1] == "=" && tokens.isWord(cast - 2);
    if (!fits) return;
    tokens.insertBefore(argument.begin,
                        fmt::format("::cuda_sim::named(\"{}\", {}nullptr, ", tokens[cast - 2],
                                    tokens.spell({cast, function})));
    tokens.insertBefore(argument.end, ")");
}

// input = new float[n]   becomes   input = new float[named("input", (float*)0, n)]
void nameNewArray(Tokens& tokens, std::size_t keyword) {
    const std::size_t open = keyword + 2;
    const bool fits = tokens[keyword - 1] == "=" && tokens.isWord(keyword - 2) &&
                      tokens.isWord(keyword + 1) && tokens[open] == "[" && tokens[open + 1] != "]";
    if (!fits) return;
    tokens.insertAfter(open, fmt::format("::cuda_sim::named(\"{}\", ({}*)nullptr, ",
                                         tokens[keyword - 2], tokens[keyword + 1]));
    tokens.insertBefore(tokens.partner(open), ")");
}

// table[1]   becomes   (noteHostObject("table", &table, sizeof(table)), table[1])
// and likewise `table`, `table + 1` and `&table`.
void noteHostObject(Tokens& tokens, Range argument) {
    const std::size_t whole = argument.begin;
    if (tokens[argument.begin] == "(") argument.begin = tokens.skip(argument.begin);  // a cast
    const std::size_t name = argument.begin + (tokens[argument.begin] == "&" ? 1 : 0);
    const bool isVariable = name < argument.end && tokens.isWord(name) &&
                            (name + 1 == argument.end || tokens.isAnyOf(name + 1, {"[", "+"})) &&
                            !tokens.isAnyOf(name, {"this", "nullptr", "__null"});
    if (!isVariable) return;
    tokens.insertBefore(whole, fmt::format("(::cuda_sim::noteHostObject(\"{0}\", "
                                           "__builtin_addressof({0}), sizeof({0})), ",
                                           tokens[name]));
    tokens.insertBefore(argument.end, ")");
}

// printf(...)   becomes   (Printing(), printf(...)),   and   cout <<   becomes   (Printing(), cout)
// <<
void markPrinting(Tokens& tokens, std::size_t name, std::size_t last) {
    std::size_t first = name;
    if (tokens[first - 1] == "::") first -= tokens[first - 2] == "std" ? 2 : 1;
    if (tokens.isWord(first - 1) && !tokens.isAnyOf(first - 1, {"else", "do"})) return;
    tokens.insertBefore(first, "(::cuda_sim::Printing(), ");
    tokens.insertAfter(last, ")");
}

struct Redirection {
    const char* symbol;
    const char* replacement;
};

constexpr Redirection kAlways[] = {
    {"printf", "cudaSimPrintf"},
    {"__assert_fail", "cudaSimAssertFail"},
};

// The replacements are in checks/library.cpp.
constexpr Redirection kWhenChecked[] = {
    {"malloc", "cudaSimMalloc"},
    {"calloc", "cudaSimCalloc"},
    {"realloc", "cudaSimRealloc"},
    {"free", "cudaSimFree"},
    {"_Znwm", "cudaSimNew"},
    {"_Znam", "cudaSimNewArray"},
    {"_ZdlPv", "cudaSimDelete"},
    {"_ZdlPvm", "cudaSimDelete"},
    {"_ZdaPv", "cudaSimDeleteArray"},
    {"_ZdaPvm", "cudaSimDeleteArray"},
    {"memcpy", "cudaSimMemmove"},
    {"memmove", "cudaSimMemmove"},
    {"memset", "cudaSimMemset"},
    {"__tsan_memcpy", "cudaSimMemmove"},
    {"__tsan_memmove", "cudaSimMemmove"},
    {"__tsan_memset", "cudaSimMemset"},
    {"fread", "cudaSimFread"},
    {"fwrite", "cudaSimFwrite"},
    {"getline", "cudaSimGetline"},
    {"__ubsan_handle_out_of_bounds", "cudaSimBadIndex"},
};

constexpr Redirection kClocks[] = {
    {"clock", "cudaSimClock"},
    {"clock_gettime", "cudaSimClockGettime"},
    {"gettimeofday", "cudaSimGettimeofday"},
    {"timespec_get", "cudaSimTimespecGet"},
    {"_ZNSt6chrono3_V212steady_clock3nowEv", "cudaSimSteadyClock"},
    {"_ZNSt6chrono3_V212system_clock3nowEv", "cudaSimSystemClock"},
};

std::string assemble(std::span<const Redirection> table) {
    std::string lines;
    for (const auto& [symbol, replacement] : table) {
        lines += fmt::format("__asm__(\"{} = {}\");\n", symbol, replacement);
    }
    return lines;
}

}  // namespace

void annotateCall(Tokens& tokens, std::size_t name) {
    if (tokens.isAnyOf(name - 1, {".", "->"})) return;
    if (tokens[name] == "cout" && tokens[name + 1] == "<") markPrinting(tokens, name, name);
    if (tokens[name] == "new") nameNewArray(tokens, name);
    if (tokens[name + 1] != "(") return;
    const auto argument = [&](std::size_t position) {
        const auto all = tokens.splitAtCommas({name + 2, tokens.partner(name + 1)}, false);
        return position < all.size() ? all[position] : Range{};
    };
    if (tokens.isAnyOf(name, {"cudaMalloc", "cudaMallocManaged", "cudaMallocPitch",
                              "cudaMallocHost", "cudaHostAlloc", "cudaMallocAsync"})) {
        nameDeviceBuffer(tokens, argument(0));
    } else if (tokens.isAnyOf(name, {"malloc", "calloc"})) {
        nameHostBuffer(tokens, name, argument(0));
    } else if (tokens.isAnyOf(name, {"cudaMemcpy", "cudaMemcpyAsync"})) {
        noteHostObject(tokens, argument(0));
        noteHostObject(tokens, argument(1));
    } else if (tokens.isAnyOf(name, {"printf", "fprintf"})) {
        markPrinting(tokens, name, tokens.partner(name + 1));
    } else if (tokens[name] == "cudaMemcpyToSymbol") {
        noteHostObject(tokens, argument(1));
    } else if (tokens[name] == "cudaMemcpyFromSymbol") {
        noteHostObject(tokens, argument(0));
    }
}

// float sum;   becomes   float sum = kNeverSet;
void markUnsetVariables(Tokens& tokens, Range body) {
    std::vector<std::size_t> names;
    for (std::size_t index = body.begin; index < body.end; ++index) {
        // A jump may not pass an initial value, and a member's would change its type's nature.
        if (tokens.isAnyOf(index, {"switch", "goto", "struct", "union", "class"})) return;
        if (!tokens.isAnyOf(index, {"float", "double"}) ||
            !tokens.isAnyOf(index - 1, {"{", "}", ";"}))
            continue;
        std::size_t end = index;
        while (end < body.end && tokens[end] != ";") end = tokens.skip(end);
        for (const Range part : tokens.splitAtCommas({index + 1, end}, true)) {
            if (part.begin + 1 == part.end && tokens.isWord(part.begin))
                names.push_back(part.begin);
        }
    }
    for (const std::size_t name : names) tokens.insertAfter(name, " = ::cuda_sim::kNeverSet");
}

std::string redirections(const std::string& mode) {
    return assemble(kAlways) + (isChecked(mode) ? assemble(kWhenChecked) : "") +
           (mode != "plain" ? assemble(kClocks) : "");
}

}  // namespace simcc
