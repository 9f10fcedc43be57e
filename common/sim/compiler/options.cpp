#include "options.hpp"

#include <stdexcept>

#include "text.hpp"

namespace simcc {
namespace {

constexpr const char* kUsage = R"(usage: simcc [options] -c FILE.cu -o FILE.o
       simcc [options] FILE.cu|FILE.cpp|FILE.c|FILE.o... -o PROGRAM
       simcc [options] -shared FILE.cu -o FILE.so    for a program that holds the simulator to load
       simcc [options] --precompile -o DIR           for --precompiled, with g++
  --mode MODE                     plain (the default), checked, profiled or estimated
  --known-valid                   skip the rules on calls between host and device, which take time
  --steps                         a trace gets every statement of device code, and the numbers it sets
  --watch-host-loops              the host's nested loops ask whether to go on: see <sim/host_loops.hpp>
  --precompiled DIR               CUDA's header, compiled in this mode, which saves most of the time
  --compiler PATH                 the C++ compiler, of the kind that built simcc
  --headers DIR                   the simulator's include folder
  --library FILE                  the simulator's library
  -I, -D, -U, -include, -M...     go to the preprocessor; -l and -L to the linker; others to the compiler
Exit status: 1 when the program does not build, 2 for a bad call, 3 for a CUDA feature that we lack.)";

// What the simulator has of these is in its own library.
constexpr std::string_view kCudaLibraries =
    "cuda$ cudart cudadevrt$ cublas curand cudnn cufft cusparse cusolver nccl$ nvrtc$ nvToolsExt$";

}  // namespace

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
        else if (word == "--steps") options.steps = true;
        else if (word == "--watch-host-loops") options.watchesHostLoops = true;
        else if (word == "--known-valid") options.isKnownValid = true;
        else if (word == "-o") options.output = value();
        else if (word == "-c") options.product = Product::object;
        else if (word == "-shared") options.product = Product::sharedObject;
        else if (word == "--precompile") options.product = Product::precompiledHeader;
        else if (takesValue) options.forPreprocessor += {word, value()};
        else if (start == "-I" || start == "-D" || start == "-U" || start == "-M") options.forPreprocessor.push_back(word);
        else if (start == "-l" && matchesAny(word.substr(2), kCudaLibraries)) continue;
        else if (start == "-l" || start == "-L" || word.starts_with("-Wl,")) options.forLinker.push_back(word);
        else if (word.starts_with('-')) options.forCompiler.push_back(word);
        else options.inputs.push_back(word);
        // clang-format on
    }
    const bool knownMode = matchesAny(options.mode, "plain$ checked$ profiled$ estimated$");
    const bool enoughInputs = options.product == Product::object
                                  ? options.inputs.size() == 1
                                  : !options.inputs.empty() || !options.forLinker.empty() ||
                                        options.product == Product::precompiledHeader;
    if (!knownMode || !enoughInputs || options.output.empty()) throw std::runtime_error(kUsage);
    return options;
}

}  // namespace simcc
