#include "toolchain.hpp"

#include <cstdlib>

#include "text.hpp"

namespace simcc {
namespace {

// Most of these make the compiler as lenient as nvcc. On ARM, char would be unsigned.
constexpr const char* kCommonFlags =
    "-std=gnu++17 -fPIC -fno-plt -fno-semantic-interposition -fno-strict-aliasing -fwrapv "
    "-fsigned-char -gdwarf-4 -g1 "
    "-fno-builtin-printf -fstack-clash-protection -Wno-narrowing -Wno-write-strings "
    "-Wno-unknown-pragmas -Wno-attributes -Wno-sizeof-array-argument -Wno-unused-result";
constexpr const char* kPlainFlags = "-O2 -fno-math-errno";

// Optimisation would remove accesses and merge barriers. ThreadSanitizer's instrumentation calls
// checks/hooks.cpp before every access; its library is never linked.
constexpr const char* kCheckedFlags = "-O0 -fno-builtin -fno-stack-protector -fsanitize=thread";

Words gccFlags(const std::string& mode, int version) {
    Words flags = {"-fno-gnu-unique"};
    if (mode == "plain") return flags;
    flags += wordsOf(
        "-fsanitize=bounds -DCUDA_SIM_SHOW_VECTOR_STORES "
        "--param=tsan-instrument-func-entry-exit=0");
    if (version >= 12) flags += {"-ftrivial-auto-var-init=pattern"};
    if (version >= 13) flags += {"-fno-unreachable-traps"};
    return flags;
}

Words clangFlags(const std::string& mode) {
    Words flags = wordsOf(
        "-fno-strict-return -Wno-register -Wno-pass-failed -Wno-unused-command-line-argument "
        "-fno-caret-diagnostics");
    if (mode == "plain") return flags;
    flags += wordsOf(
        "-ftrivial-auto-var-init=pattern -fsanitize=array-bounds "
        "-fno-sanitize-thread-func-entry-exit -mllvm -tsan-instrument-read-before-write");
    if (mode == "profiled") flags += {"-fsanitize-coverage=no-prune"};
    return flags;
}

}  // namespace

std::filesystem::path home() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

// A simcc that is built for other computers is given no compiler, and takes the one that is there.
std::string defaultCompiler() {
    if (std::filesystem::exists(SIM_COMPILER)) return SIM_COMPILER;
    const char* chosen = std::getenv("CXX");
    return chosen != nullptr && *chosen != '\0' ? chosen : "c++";
}

Compiler meetCompiler(const std::string& path, const std::string& mode,
                      const ScratchFolder& scratch) {
    const auto ask = [&](const char* option) { return execute({path, option}, scratch).messages; };
    Words command = Words{path} + wordsOf(kCommonFlags) +
                    wordsOf(mode == "plain" ? kPlainFlags : kCheckedFlags);
    if (mode == "profiled") command += {"-fsanitize-coverage=trace-pc"};
    if (mentions(ask("--version"), "clang")) return {command + clangFlags(mode), true};
    const int version = std::atoi(ask("-dumpversion").c_str());
    return {command + gccFlags(mode, version), version >= 12};
}

Words supportLibraries() {
    const std::string folder = home() / "lib";
    Words words = {"-L" + folder, "-Xlinker", "-rpath", "-Xlinker", folder, "-pthread"};
    words += {"-Wl,--wrap=dl_iterate_phdr"};  // see runtime/source_lines.cpp
    for (const std::string& library : wordsOf(SIM_SUPPORT_LIBRARIES)) words += {"-l:" + library};
    return words;
}

}  // namespace simcc
