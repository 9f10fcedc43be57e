// simcc builds CUDA for the simulator: it preprocesses, rewrites, and calls the host's compiler.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "features.hpp"
#include "rewrite.hpp"
#include "thrust.hpp"
#include "toolchain.hpp"

namespace simcc {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsage = R"(usage: simcc [options] -c FILE.cu -o FILE.o
       simcc [options] FILE.cu|FILE.o... -o PROGRAM
       simcc [options] -shared FILE.cu -o FILE.so    for a program that holds the simulator to load
       simcc [options] --precompile -o DIR           for --precompiled, with g++
  --mode plain|checked|profiled   plain by default
  --precompiled DIR               CUDA's header, compiled in this mode, which saves most of the time
  --compiler PATH                 the C++ compiler, of the kind that built simcc
  --headers DIR                   the simulator's include folder
  --library FILE                  the simulator's library
  -I, -D, -U, -include, -M...     go to the preprocessor; -l and -L to the linker; others to the compiler
Exit status: 1 when the program does not build, 2 for a bad call, 3 for a CUDA feature that we lack.)";

// Even precompiled, <cmath>'s Bessel functions and their like take a quarter of the time, and no
// kernel can call them. The headers that they would have brought along stay.
constexpr const char* kHeaderToPrecompile = R"(#include <limits>
#ifdef __GLIBCXX__
#include <bits/stl_algobase.h>
#undef _GLIBCXX_USE_STD_SPEC_FUNCS
#endif
#include <cuda_runtime.h>
)";

enum Status { kBuilt, kDoesNotBuild, kBadCall, kUnsupported };
enum class Product { program, object, sharedObject, precompiledHeader };

struct Options {
    Product product = Product::program;
    std::string mode = "plain";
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
Options parseOptions(const Words& words) {
    Options options;
    for (auto next = words.begin(); next != words.end();) {
        const std::string& word = *next++;
        const auto value = [&] {
            if (next == words.end()) throw std::runtime_error(word + " needs a value");
            return *next++;
        };
        const bool takesValue = word == "-I" || word == "-D" || word == "-U" || word == "-MF" ||
                                word == "-MT" || word == "-include" || word == "-isystem";
        const std::string_view start = std::string_view(word).substr(0, 2);
        // clang-format off
        if (word == "--mode") options.mode = value();
        else if (word == "--compiler") options.compiler = value();
        else if (word == "--headers") options.headers = value();
        else if (word == "--library") options.library = value();
        else if (word == "--precompiled") options.precompiled = value();
        else if (word == "-o") options.output = value();
        else if (word == "-c") options.product = Product::object;
        else if (word == "-shared") options.product = Product::sharedObject;
        else if (word == "--precompile") options.product = Product::precompiledHeader;
        else if (takesValue) options.forPreprocessor += {word, value()};
        else if (start == "-I" || start == "-D" || start == "-U" || start == "-M") options.forPreprocessor.push_back(word);
        else if (start == "-l" || start == "-L" || word.starts_with("-Wl,")) options.forLinker.push_back(word);
        else if (word.starts_with('-')) options.forCompiler.push_back(word);
        else options.inputs.push_back(word);
        // clang-format on
    }
    const bool knownMode =
        options.mode == "plain" || options.mode == "checked" || options.mode == "profiled";
    const bool enoughInputs = options.product == Product::object
                                  ? options.inputs.size() == 1
                                  : !options.inputs.empty() || !options.forLinker.empty() ||
                                        options.product == Product::precompiledHeader;
    if (!knownMode || !enoughInputs || options.output.empty()) throw std::runtime_error(kUsage);
    return options;
}

Status show(const Outcome& outcome) {
    fmt::print(stderr, "{}", outcome.messages);
    return outcome.succeeded ? kBuilt : kDoesNotBuild;
}

class Build {
public:
    explicit Build(Options options) : options_(std::move(options)) {}

    Status run() const {
        if (options_.product == Product::precompiledHeader) return precompile();
        if (options_.product == Product::object)
            return compile(options_.inputs[0], options_.output);

        Words objects;
        for (const std::string& input : options_.inputs) {
            const bool isBuilt = input.ends_with(".o") || input.ends_with(".a");
            objects.push_back(isBuilt ? input : scratch_ / fmt::format("{}.o", objects.size()));
            const Status status = isBuilt ? kBuilt : compile(input, objects.back());
            if (status != kBuilt) return status;
        }
        // The program that loads a shared object has the C++ library, which is slow to link.
        const Words libraries =
            options_.product == Product::sharedObject
                ? wordsOf("-shared -Wl,-Bsymbolic -nodefaultlibs -lc -lgcc -fno-lto")
                : Words{options_.library} + supportLibraries();
        return show(execute(Words{options_.compiler, "-o", options_.output} + objects +
                                options_.forLinker + libraries,
                            scratch_));
    }

private:
    // The compiler, told what nvcc defines and where CUDA's headers are.
    Words readingCuda() const {
        Words command = compiler_ + wordsOf(
                                        "-D__CUDACC__ -D__NVCC__ -DLABS_SIMULATOR "
                                        "-U_FORTIFY_SOURCE -U__SANITIZE_THREAD__");
        if (!options_.precompiled.empty())
            command += {"-fpch-preprocess", "-isystem", options_.precompiled};
        return command + Words{"-isystem", options_.headers};
    }

    // Nothing in CUDA's header is rewritten, so it can skip that step.
    Status precompile() const {
        const std::string header = scratch_ / "header.h";
        writeFile(header, kHeaderToPrecompile);
        // g++ takes the .gch for a file's first #include, and needs the header for later ones.
        writeFile(options_.output + "/cuda_runtime.h", "#include_next <cuda_runtime.h>\n");
        const std::string result = options_.output + "/cuda_runtime.h.gch";
        return show(
            execute(readingCuda() + Words{"-x", "c++-header", header, "-o", result}, scratch_));
    }

    // Writes `result`, with an empty file in the place of each CUDA header that we lack.
    Outcome preprocess(const std::string& source, const std::string& result,
                       std::set<std::string>& emptiedHeaders) const {
        Words command = readingCuda() +
                        Words{"-E", "-isystem", scratch_ / "empty", "-include", "cuda_runtime.h"} +
                        options_.forPreprocessor + Words{"-x", "c++", source, "-o", result};
        if (std::ranges::count(command, "-MF") > std::ranges::count(command, "-MT")) {
            command += {"-MQ", options_.output};
        }
        while (true) {
            Outcome outcome = execute(command, scratch_);
            auto headers = cudaHeadersIn(outcome.succeeded ? readFile(result) : outcome.messages);
            if (supplyThrust(headers, command, scratch_)) continue;
            const std::size_t known = emptiedHeaders.size();
            emptiedHeaders.merge(headers);
            if (emptiedHeaders.size() == known) return outcome;
            for (const std::string& header : emptiedHeaders) {
                const fs::path empty = scratch_ / ("empty/" + header);
                fs::create_directories(empty.parent_path());
                writeFile(empty, "\n");
            }
        }
    }

    Status compile(const std::string& source, const std::string& object) const {
        const std::string unit = scratch_ / "unit.ii";
        std::set<std::string> emptiedHeaders;
        if (show(preprocess(source, unit, emptiedHeaders)) != kBuilt) return kDoesNotBuild;
        const std::string text = readFile(unit);
        Tokens tokens(text);
        writeFile(unit, rewrite(tokens, options_.mode));

        const Outcome outcome = execute(compiler_ + Words{"-c", unit, "-o", object}, scratch_);
        if (outcome.succeeded) return show(outcome);
        const auto refusal = unsupportedFeature(tokens, outcome.messages, emptiedHeaders);
        if (!refusal) return show(outcome);
        fmt::print(stderr, "{}\n", *refusal);
        return kUnsupported;
    }

    const Options options_;
    const ScratchFolder scratch_;
    const Words compiler_ = Words{options_.compiler} +
                            flagsFor(options_.compiler, options_.mode, scratch_) +
                            options_.forCompiler;
};

}  // namespace
}  // namespace simcc

int main(int argc, char** argv) {
    try {
        return simcc::Build(simcc::parseOptions({argv + 1, argv + argc})).run();
    } catch (const std::exception& error) {
        fmt::print(stderr, "simcc: {}\n", error.what());
        return simcc::kBadCall;
    }
}
