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

// Here the optimiser is wanted: it keeps in registers and moves out of loops much what nvcc does.
// It must not work on several values at once, nor copy or merge the paths that threads can take.
constexpr const char* kEstimatedFlags =
    "-O2 -fno-math-errno -fno-wrapv -fplt -fno-stack-protector -fno-optimize-sibling-calls "
    "-fno-builtin-pow -fno-builtin-powf -fno-tree-vectorize -fno-jump-tables -fomit-frame-pointer "
    "-fsanitize=thread -fsanitize-coverage=trace-pc -DCUDA_SIM_ESTIMATED";
constexpr const char* kEstimatedGccFlags =
    "--param=tsan-instrument-func-entry-exit=0 -fno-reorder-blocks "
    "-fno-reorder-blocks-and-partition -fno-thread-jumps -fno-crossjumping -fno-tree-tail-merge "
    "-fno-ipa-icf -fno-store-merging -fno-tree-loop-distribute-patterns -fno-schedule-insns "
    "-fno-schedule-insns2";
constexpr const char* kEstimatedClangFlags =
    "-fno-sanitize-thread-func-entry-exit -mllvm -tsan-instrument-read-before-write "
    "-fsanitize-coverage=no-prune -fno-slp-vectorize -fno-unroll-loops -mllvm "
    "-enable-tail-merge=false";

Words gccFlags(const std::string& mode, int version) {
    Words flags = {"-fno-gnu-unique"};
    if (mode == "plain") return flags;
    if (mode == "estimated") return flags + wordsOf(kEstimatedGccFlags);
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
    if (mode == "estimated") return flags + wordsOf(kEstimatedClangFlags);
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
                    wordsOf(mode == "plain"       ? kPlainFlags
                            : mode == "estimated" ? kEstimatedFlags
                                                  : kCheckedFlags);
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
