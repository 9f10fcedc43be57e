// The names in the simulator's headers, to tell a misspelt one from one that we lack.
#pragma once

#include <set>
#include <string>

namespace simcc {

class Vocabulary {
public:
    explicit Vocabulary(const std::string& headersFolder);

    // The name of CUDA's that this one is a slip for, or nothing.
    std::string meantBy(std::string_view name) const;

private:
    std::set<std::string> names_;
};

// The header of the C or C++ library that declares a name, or nothing.
std::string_view headerOf(std::string_view name);

// Whether this is a warp function of old GPUs, whose name now ends in _sync.
bool lacksSync(std::string_view name);

}  // namespace simcc
