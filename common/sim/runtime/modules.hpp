// Where the program lies in memory: its executable, and the shared objects that hold checked code.
#pragma once

#include <link.h>

struct backtrace_state;

namespace sim {

// Code and constants come first, and global variables last.
struct Module {
    explicit Module(const dl_phdr_info& loaded);

    bool holds(const volatile void* address) const { return address >= begin && address < end; }

    dl_phdr_info loaded;  // as the loader describes it
    const void* begin = nullptr;
    const void* variables = nullptr;
    const void* end = nullptr;
    bool isChecked = false;
    backtrace_state* lines = nullptr;  // see source_lines.cpp
};

// Returns the module that holds this address, which must stay loaded from now on.
Module& addModule(const void* address);

// Null for an address outside the program, as on the heap or in the C library.
Module* moduleAt(const volatile void* address);

}  // namespace sim
