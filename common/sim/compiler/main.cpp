// simcc builds CUDA for the simulator: it preprocesses, rewrites, and calls the host's compiler.
#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>

#include "explain.hpp"
#include "options.hpp"
#include "translation.hpp"

namespace simcc {
namespace {

// Even precompiled, <cmath>'s Bessel functions and their like take a quarter of the time, and no
// kernel can call them. The headers that they would have brought along stay.
constexpr const char* kHeaderToPrecompile = R"(#include <limits>
#ifdef __GLIBCXX__
#include <bits/stl_algobase.h>
#undef _GLIBCXX_USE_STD_SPEC_FUNCS
#endif
#include <cuda_runtime.h>
)";

// Nothing in CUDA's header is rewritten, so it can skip that step.
Status precompile(const Options& options, const Compiler& compiler, const ScratchFolder& scratch) {
    const std::string header = scratch / "header.h";
    writeFile(header, kHeaderToPrecompile);
    // g++ takes the .gch for a file's first #include, and needs the header for later ones.
    writeFile(options.output + "/cuda_runtime.h", "#include_next <cuda_runtime.h>\n");
    const Outcome outcome = execute(compiler.command + options.forCompiler +
                                        wordsOf(kCommonMacros) + wordsOf(kNvccMacros) +
                                        Words{"-isystem", options.headers, "-x", "c++-header",
                                              header, "-o", options.output + "/cuda_runtime.h.gch"},
                                    scratch);
    fmt::print(stderr, "{}", outcome.messages);
    return outcome.succeeded ? kBuilt : kDoesNotBuild;
}

Status link(const Options& options, const Words& objects, const ScratchFolder& scratch) {
    // The program that loads a shared object has the C++ library, which is slow to link.
    const Words libraries =
        options.product == Product::sharedObject
            ? wordsOf("-shared -Wl,-Bsymbolic -nodefaultlibs -lc -lgcc -fno-lto")
            : Words{options.library} + supportLibraries();
    const Outcome outcome = execute(
        Words{options.compiler, "-o", options.output} + objects + options.forLinker + libraries,
        scratch);
    print(explainLinking(outcome.messages, options.inputs.empty() ? "simcc" : options.inputs[0]));
    fmt::print(stderr, "{}", outcome.messages);
    return outcome.succeeded ? kBuilt : kDoesNotBuild;
}

Status build(const Options& options) {
    const ScratchFolder scratch;
    const Compiler compiler = meetCompiler(options.compiler, options.mode, scratch);
    if (options.product == Product::precompiledHeader)
        return precompile(options, compiler, scratch);
    if (options.product == Product::object) {
        return translate(options, compiler, options.inputs[0], options.output);
    }

    Words objects;
    for (const std::string& input : options.inputs) {
        const bool isBuilt = input.ends_with(".o") || input.ends_with(".a");
        objects.push_back(isBuilt ? input : scratch / fmt::format("{}.o", objects.size()));
        const Status status =
            isBuilt ? kBuilt : translate(options, compiler, input, objects.back());
        if (status != kBuilt) return status;
    }
    return link(options, objects, scratch);
}

}  // namespace
}  // namespace simcc

int main(int argc, char** argv) {
    setenv("LC_ALL", "C", 1);  // we read what the compiler says
    try {
        return simcc::build(simcc::parseOptions({argv + 1, argv + argc}));
    } catch (const std::exception& error) {
        fmt::print(stderr, "simcc: {}\n", error.what());
        return simcc::kBadCall;
    }
}
