// simcc's command line, and its exit status.
#pragma once

#include <string>

#include "toolchain.hpp"

namespace simcc {

enum Status { kBuilt, kDoesNotBuild, kBadCall, kUnsupported };
enum class Product { program, object, sharedObject, precompiledHeader };

struct Options {
    Product product = Product::program;
    std::string mode = "plain";
    bool isKnownValid = false;
    bool steps = false;
    bool watchesHostLoops = false;
    std::string compiler = defaultCompiler();
    std::string headers = home() / "sim/include";
    std::string library = home() / "lib/libsim.a";
    std::string precompiled;
    std::string output;
    Words inputs;
    Words forPreprocessor;
    Words forCompiler;
    Words forLinker;
};

// Compilers take flags in a form that option libraries do not parse, and most pass through.
Options parseOptions(const Words& words);

inline bool isChecked(const std::string& mode) { return mode == "checked" || mode == "profiled"; }

}  // namespace simcc
