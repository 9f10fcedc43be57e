#include "check/region.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/print.hpp"

namespace lab::check {

Region::Region(const Matrix& matrix) : low(matrix.shape), high(matrix.shape.size()) {
    for (std::size_t cell = 0; cell < matrix.size(); ++cell) {
        if (!matrix.isWritten(cell)) continue;
        ++written;
        end = cell + 1;
        std::size_t rest = cell;
        for (std::size_t axis = low.size(); axis-- > 0; rest /= matrix.shape[axis]) {
            const auto index = static_cast<int>(rest % matrix.shape[axis]);
            low[axis] = std::min(low[axis], index);
            high[axis] = std::max(high[axis], index + 1);
        }
    }
}

bool Region::isFullBox() const {
    std::size_t volume = 1;
    for (std::size_t axis = 0; axis < low.size(); ++axis) volume *= high[axis] - low[axis];
    return written > 0 && volume == written;
}

bool Region::isCutShort() const {
    return isPrefix() || (isFullBox() && std::ranges::count(low, 0) == std::ssize(low));
}

std::string describeWritten(const Matrix& matrix) {
    const Region region(matrix);
    std::string part;
    for (std::size_t axis = 0; region.isFullBox() && axis < matrix.shape.size(); ++axis) {
        const int low = region.low[axis];
        const int last = region.high[axis] - 1;
        if (low == 0 && last + 1 == matrix.shape[axis]) continue;
        part += fmt::format("{}{}", part.empty() ? "" : ", ",
                            last > low ? fmt::format("{} {} to {}", matrix.axes[axis], low, last)
                                       : fmt::format("{} {} alone", matrix.axes[axis], low));
    }
    if (part.empty())
        part = fmt::format("{}{} of its {} cells", region.isPrefix() ? "the first " : "",
                           withCommas(static_cast<std::int64_t>(region.written)),
                           withCommas(static_cast<std::int64_t>(matrix.size())));
    return fmt::format("Only part of `{}` ({}) is written: {}.", matrix.name,
                       toString(matrix.shape), part);
}

}  // namespace lab::check
