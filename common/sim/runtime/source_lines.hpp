// From an address in the program to a line of the user's source.
#pragma once

#include <string>

namespace sim {

struct SourceLine {
    std::string file;
    int line = 0;  // 0 when unknown

    bool operator==(const SourceLine&) const = default;
};

// A launch knows its file as the compiler was given it, and the debugging information in full.
std::string absolutePath(const std::string& file);

// `site` is a return address. Only checked code has lines, and those of the system's headers and of
// ours are never given. A module's debugging information is read at the first question about it.
SourceLine lineOf(const void* site);

// The innermost site on the stack that has a line, in a file whose name ends with `ending`.
// It passes over the first `skipped` of those.
const void* callingSite(const std::string& ending = "", int skipped = 0);

// A crash handler calls this first: walking a stack that the program has overwritten crashes too.
void endAnyStackWalk();

}  // namespace sim
