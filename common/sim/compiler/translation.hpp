// Takes one source file to an object, or to the reason why there is none.
#pragma once

#include "options.hpp"

namespace simcc {

// As with nvcc, a .c file is C, a .cpp file is C++ for the host, and the rest is CUDA.
Status translate(const Options& options, const Compiler& compiler, const std::string& source,
                 const std::string& object);

}  // namespace simcc
