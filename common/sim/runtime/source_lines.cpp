#include "runtime/source_lines.hpp"

#include <backtrace.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdint>
#include <filesystem>
#include <unordered_map>
#include <vector>

#include "runtime/context.hpp"
#include "runtime/modules.hpp"

namespace sim {
namespace {

constexpr std::size_t kDeepestStack = 64;

// Folders of the system's headers and of the simulator, wherever those are installed.
constexpr std::array kLibraryFolders{"/usr/include/", "/include/c++/",  "/lib/gcc/",
                                     "/lib/clang/",   "/sim/include/",  "/sim/runtime/",
                                     "/sim/checks/",  "/sim/libraries/"};

bool isUsers(const std::string& file) {
    const auto isIn = [&](const char* folder) { return file.find(folder) != std::string::npos; };
    return file.ends_with(".cu") || std::ranges::none_of(kLibraryFolders, isIn);
}

// Gets an address's own line, then that of each call that it is inlined in, until it returns 1.
int takeUsersLine(void* result, std::uintptr_t /*address*/, const char* file, int line,
                  const char* /*function*/) {
    if (file == nullptr || line <= 0) return 0;
    const std::string path = absolutePath(file);
    if (!isUsers(path)) return 0;
    *static_cast<SourceLine*>(result) = {path, line};
    return 1;
}

// A finding is still worth having without its line.
void ignoreError(void* /*result*/, const char* /*message*/, int /*number*/) {}

thread_local Module* lookingIn = nullptr;

SourceLine lookUp(const void* site, Module& module) {
    if (module.lines == nullptr) {
        module.lines = backtrace_create_state(nullptr, /*threaded=*/0, ignoreError, nullptr);
    }
    SourceLine found;
    lookingIn = &module;
    backtrace_pcinfo(module.lines, reinterpret_cast<std::uintptr_t>(site) - 1, takeUsersLine,
                     ignoreError, &found);
    lookingIn = nullptr;
    return found;
}

struct KnownLines : std::unordered_map<const void*, SourceLine> {};

_Unwind_Reason_Code addFrame(_Unwind_Context* frame, void* result) {
    auto& sites = *static_cast<std::vector<const void*>*>(result);
    int interrupted = 0;  // a signal leaves the instruction's own address, not the next one's
    const std::uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    sites.push_back(reinterpret_cast<const void*>(address + interrupted));
    return sites.size() < kDeepestStack ? _URC_NO_REASON : _URC_END_OF_STACK;
}

std::jmp_buf endOfWalk;
volatile bool isWalking = false;

void walkStack(std::vector<const void*>& sites) {
    isWalking = true;
    if (_setjmp(endOfWalk) == 0) _Unwind_Backtrace(addFrame, &sites);
    isWalking = false;
}

}  // namespace

std::string absolutePath(const std::string& file) {
    std::error_code ignored;
    return (std::filesystem::current_path(ignored) / file).lexically_normal();
}

void endAnyStackWalk() {
    if (isWalking) _longjmp(endOfWalk, 1);
}

SourceLine lineOf(const void* site) {
    Module* module = moduleAt(site);
    if (module == nullptr || !module->isChecked) return {};
    const auto [entry, isNew] = the<KnownLines>().try_emplace(site);
    if (isNew) entry->second = lookUp(site, *module);
    return entry->second;
}

const void* callingSite(const std::string& ending, int skipped) {
    std::vector<const void*> sites;
    walkStack(sites);
    for (const void* site : sites) {
        const SourceLine place = lineOf(site);
        if (place.line != 0 && place.file.ends_with(ending) && skipped-- == 0) return site;
    }
    return nullptr;
}

}  // namespace sim

// libbacktrace reads the debugging information of every module that dl_iterate_phdr shows it, and
// the C library's is slow to unpack. Through the linker's --wrap, it sees only the one in question.
extern "C" decltype(dl_iterate_phdr) __real_dl_iterate_phdr, __wrap_dl_iterate_phdr;

int __wrap_dl_iterate_phdr(int (*visit)(dl_phdr_info*, std::size_t, void*), void* data) {
    if (sim::lookingIn == nullptr) return __real_dl_iterate_phdr(visit, data);
    return visit(&sim::lookingIn->loaded, sizeof(dl_phdr_info), data);
}
