// The host's compiler, the flags that simcc gives it, and the simulator's own files.
#pragma once

#include <filesystem>
#include <string>

#include "process.hpp"

namespace simcc {

// The folder above simcc's bin/, which may have been moved since it was built.
std::filesystem::path home();

std::string defaultCompiler();

// `mode` is "plain", "checked" or "profiled". It asks `compiler` which one it is.
Words flagsFor(const std::string& compiler, const std::string& mode, const ScratchFolder& scratch);

// What a program needs after the simulator's library.
Words supportLibraries();

}  // namespace simcc
