#include "core/print.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace lab {
namespace {

// Every value of a tensor is written the same way, so that decimal points line up.
struct NumberStyle {
    bool scientific = false;
    int decimals = 3;
    std::size_t width = 0;

    std::string operator()(float value) const {
        value += 0.0F;  // turns -0 into 0
        return scientific ? fmt::format("{:>{}.2e}", value, width)
                          : fmt::format("{:>{}.{}f}", value, width, decimals);
    }
};

// Gradients are often tiny, and would print as zeros with a fixed count of decimals.
NumberStyle styleFor(const std::vector<float>& values) {
    float largest = 0;
    for (const float value : values)
        if (std::isfinite(value)) largest = std::max(largest, std::abs(value));

    NumberStyle style;
    style.scientific = largest >= 1e6F || (largest > 0 && largest < 1e-3F);
    if (largest > 0 && largest < 0.1F) style.decimals = 5;
    std::size_t width = 0;
    for (const float value : values) width = std::max(width, style(value).size());
    style.width = width;
    return style;
}

// "[2][0]" for the matrix that is number `matrix` in a tensor of this shape.
std::string matrixIndex(const Shape& shape, std::size_t matrix) {
    std::string index;
    for (auto axis = static_cast<int>(shape.size()) - 3; axis >= 0; --axis) {
        index.insert(0, fmt::format("[{}]", matrix % shape[axis]));
        matrix /= shape[axis];
    }
    return index;
}

}  // namespace

std::string withCommas(std::int64_t number) {
    std::string text = std::to_string(std::abs(number));
    for (auto at = static_cast<int>(text.size()) - 3; at > 0; at -= 3) text.insert(at, ",");
    return number < 0 ? "-" + text : text;
}

std::string formatTensor(const Tensor& tensor) {
    const std::size_t rank = tensor.shape.size();
    const std::size_t columns = rank > 0 ? tensor.shape[rank - 1] : 1;
    const std::size_t area = rank > 1 ? columns * tensor.shape[rank - 2] : columns;
    const NumberStyle style = styleFor(tensor.values);

    std::string text = fmt::format("{}  {}\n", tensor.name, toString(tensor.shape));
    for (std::size_t i = 0; i < tensor.size(); ++i) {
        if (rank > 2 && i % area == 0)
            text += fmt::format("{}{}\n", tensor.name, matrixIndex(tensor.shape, i / area));
        text += " " + style(tensor.values[i]);
        if ((i + 1) % columns == 0) text += '\n';
    }
    return text;
}

}  // namespace lab
