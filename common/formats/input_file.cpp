#include "formats/input_file.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace lab {

namespace fs = std::filesystem;

InputFile::InputFile(const fs::path& path) : path_(path) {
    std::error_code error;
    if (fs::is_other(path, error)) throw fileError(path, "is a pipe or a device, not a file");
    bytesLeft_ = fs::file_size(path, error);
    if (!error) {
        stream_.open(path, std::ios::binary);
        if (!stream_) error.assign(errno, std::generic_category());
    }
    if (error) throw fileError(path, "cannot be read: {}", error.message());
    if (bytesLeft_ == 0) throw fileError(path, "is empty");
}

std::string firstBytes(const fs::path& path, std::uint64_t count) {
    InputFile file(path);
    const auto bytes = file.read<char>(std::min(count, file.bytesLeft()), "its first bytes");
    return {bytes.begin(), bytes.end()};
}

}  // namespace lab
