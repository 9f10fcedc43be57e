#include "thrust.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>

#include "toolchain.hpp"

namespace simcc {
namespace {

namespace fs = std::filesystem;

constexpr const char* kThrustAdapter = "sim/thrust.hpp";

// Where the CUDA Toolkit, Debian, conda and pip put the headers, under a prefix of theirs.
constexpr const char* kThrustFolders[] = {"include/cccl", "include", "nvidia/cu13/include/cccl",
                                          "nvidia/cuda_cccl/include"};

std::optional<fs::path> thrustUnder(const std::vector<fs::path>& prefixes) {
    for (const fs::path& prefix : prefixes) {
        for (const char* folder : kThrustFolders) {
            std::error_code unreadable;
            if (fs::exists(prefix / folder / "thrust/version.h", unreadable))
                return prefix / folder;
        }
    }
    return std::nullopt;
}

std::vector<fs::path> pythonFolders(const ScratchFolder& scratch) {
    const char* script = "python3 -c 'import sys; print(*filter(None, sys.path), sep=chr(10))'";
    std::istringstream lines(execute({"sh", "-c", script}, scratch).messages);
    std::vector<fs::path> folders;
    for (std::string line; std::getline(lines, line);) folders.emplace_back(line);
    return folders;
}

std::optional<fs::path> findThrust(const ScratchFolder& scratch) {
    if (const char* chosen = std::getenv("SIM_THRUST")) return thrustUnder({chosen});
    std::vector<fs::path> prefixes;
    for (const char* variable : {"CUDA_HOME", "CONDA_PREFIX"}) {
        if (const char* prefix = std::getenv(variable)) prefixes.emplace_back(prefix);
    }
    // One of the folders above simcc is site-packages, if pip installed it.
    for (fs::path above = home(); above.has_relative_path(); above = above.parent_path()) {
        if (above.filename() == "site-packages") prefixes.push_back(above);
    }
    prefixes.insert(prefixes.end(), {"/usr/local/cuda", "/usr/local", "/usr"});
    const auto found = thrustUnder(prefixes);
    return found ? found : thrustUnder(pythonFolders(scratch));
}

}  // namespace

bool supplyThrust(std::set<std::string>& headers, Words& flags, const ScratchFolder& scratch) {
    const auto isThrusts = [](const std::string& header) { return header.starts_with("thrust/"); };
    if (std::ranges::count(flags, kThrustAdapter) != 0) {
        std::erase_if(headers, [&](const std::string& header) {
            return isThrusts(header) || header.starts_with("cuda/") || header.starts_with("nv/");
        });
        return false;
    }
    if (std::ranges::none_of(headers, isThrusts)) return false;
    const auto installed = findThrust(scratch);
    if (!installed) return false;

    // The folder may also hold NVIDIA's other headers, which must stay out of sight. Findings skip
    // the lines of any sim/include, and give the user's.
    const fs::path links = scratch / "sim/include";
    fs::create_directories(links);
    for (const char* part : {"thrust", "cuda", "nv"}) {
        if (!fs::is_symlink(links / part)) {
            fs::create_directory_symlink(fs::absolute(*installed / part), links / part);
        }
    }
    flags += {"-isystem", links, "-include", kThrustAdapter};
    return true;
}

}  // namespace simcc
