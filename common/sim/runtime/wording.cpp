#include "runtime/wording.hpp"

#include <fmt/format.h>

#include "runtime/grid.hpp"

namespace sim {
namespace {

std::string groupedDigits(std::uint64_t number) {
    if (number < 1000) return std::to_string(number);
    return fmt::format("{},{:03}", groupedDigits(number / 1000), number % 1000);
}

}  // namespace

std::string grouped(std::int64_t number) {
    const auto bits = static_cast<std::uint64_t>(number);
    return number < 0 ? "-" + groupedDigits(0 - bits) : groupedDigits(bits);
}

std::string counted(std::uint64_t count, const std::string& noun) {
    return fmt::format("{} {}{}", groupedDigits(count), noun, count == 1 ? "" : "s");
}

std::string shape(dim3 sizes) {
    std::string text = grouped(sizes.x);
    if (sizes.y != 1 || sizes.z != 1) text += " x " + grouped(sizes.y);
    if (sizes.z != 1) text += " x " + grouped(sizes.z);
    return text;
}

std::string spelled(const ThreadPlace& place) {
    const auto& [block, thread] = place;
    return fmt::format("block ({},{},{}) thread ({},{},{})", block.x, block.y, block.z, thread.x,
                       thread.y, thread.z);
}

std::string fileName(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::size_t elementBytes(const Buffer& buffer) {
    return buffer.element.bytes != 0 ? buffer.element.bytes : 1;
}

std::string describe(const Buffer& buffer) {
    const bool isWhole = buffer.bytes % elementBytes(buffer) == 0;
    const std::string size = isWhole
                                 ? counted(buffer.bytes / elementBytes(buffer), buffer.element.name)
                                 : counted(buffer.bytes, "byte");
    const char* parameter = runningLaunch() != nullptr ? buffer.parameter : nullptr;
    if (!buffer.name.empty() && parameter != nullptr && buffer.name != parameter) {
        return fmt::format("`{}` ({}, `{}` in the kernel)", buffer.name, size, parameter);
    }
    if (!buffer.name.empty()) return fmt::format("`{}` ({})", buffer.name, size);
    if (parameter != nullptr) return fmt::format("`{}` ({})", parameter, size);
    const int line = lineOf(buffer.allocatedAt).line;
    return line != 0 ? fmt::format("the buffer allocated on line {} ({})", line, size)
                     : fmt::format("a buffer of {}", size);
}

std::string whenFreed(const Buffer& buffer) {
    const int line = lineOf(buffer.freedAt).line;
    return line != 0 ? fmt::format("freed on line {}", line) : "already freed";
}

}  // namespace sim
