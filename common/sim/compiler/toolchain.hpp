// The host's compiler, the flags that simcc gives it, and the simulator's own files.
#pragma once

#include <filesystem>
#include <string>

#include "process.hpp"

namespace simcc {

// The folder above simcc's bin/, which may have been moved since it was built.
std::filesystem::path home();

std::string defaultCompiler();

constexpr const char* kCommonMacros = "-DLABS_SIMULATOR -U_FORTIFY_SOURCE -U__SANITIZE_THREAD__";
// What nvcc 13.0 defines in a .cu file, for an H100.
constexpr const char* kNvccMacros =
    "-D__CUDACC__ -D__NVCC__ -D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=0 "
    "-D__CUDACC_VER_BUILD__=88 -D__CUDA_ARCH_LIST__=900";
constexpr const char* kDeviceMacro = "-D__CUDA_ARCH__=900";

struct Compiler {
    Words command;  // with the flags of a mode
    bool fillsUnsetVariables;
};

// `mode` is "plain", "checked" or "profiled". It asks the compiler at `path` which one it is.
Compiler meetCompiler(const std::string& path, const std::string& mode,
                      const ScratchFolder& scratch);

// What a program needs after the simulator's library.
Words supportLibraries();

}  // namespace simcc
