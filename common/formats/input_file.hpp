// Reads a binary file from front to back. Every size that a file claims is compared with what is
// left of it before any memory is allocated, so a damaged header costs nothing.
#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace lab {

static_assert(std::endian::native == std::endian::little, "values are read as they lie on disk");

// Every method throws UserError, naming the file. `what` names the part being read.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t bytesLeft() const { return bytesLeft_; }

    template <typename T>
    std::vector<T> read(std::uint64_t count, std::string_view what) {
        if (count > bytesLeft_ / sizeof(T))
            throw fileError(path_, "is cut off: it ends in {}", what);
        std::vector<T> values(count);
        const auto bytes = static_cast<std::streamsize>(count * sizeof(T));
        if (!stream_.read(reinterpret_cast<char*>(values.data()), bytes))
            throw fileError(path_, "could not be read to its end");
        bytesLeft_ -= bytes;
        return values;
    }

    template <typename T>
    T read(std::string_view what) {
        return read<T>(1, what).front();
    }

private:
    std::filesystem::path path_;
    std::ifstream stream_;
    std::uint64_t bytesLeft_ = 0;
};

// Up to `count` bytes from the start of a file, enough to tell its format.
std::string firstBytes(const std::filesystem::path& path, std::uint64_t count);

}  // namespace lab
