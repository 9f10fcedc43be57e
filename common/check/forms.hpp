// Every way in which an exercise's model can be made to go wrong: the mistakes that it declares
// itself, and the mistakes of indexing that any array and any pair of sizes invite.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "check/trial.hpp"

namespace lab::check {

using Index = std::array<int, 4>;

// How code finds a cell of an array from its indices.
struct Layout {
    int rank = 0;
    Index extents = {1, 1, 1, 1};
    std::array<std::int64_t, 4> strides = {};
    std::int64_t offset = 0;

    // The new axis varies fastest.
    void addAxis(int extent) {
        for (std::int64_t& stride : strides) stride *= extent;
        extents.at(rank) = extent;
        strides.at(rank++) = 1;
    }

    std::int64_t cell(const Index& i) const {
        return offset + i[0] * strides[0] + i[1] * strides[1] + i[2] * strides[2] +
               i[3] * strides[3];
    }
};

// One way of making a mistake. It is of one of three kinds.
struct Form {
    Mistake mistake;

    int known = -1;  // which of the model's own mistakes

    std::vector<std::pair<std::size_t, std::size_t>> sizeMixUps = {};  // one size for another

    std::vector<int> matrices = {};  // whose layouts are distorted, given the model's sizes
    std::function<void(Layout&, const std::vector<int>& sizes)> distort = nullptr;
    std::vector<std::int64_t> stridesAtOwnSize = {};  // that result, and then the offset
    std::string outline = "";  // a message that claims less, for when the formula is in doubt

    bool distorts(int matrix) const { return std::ranges::count(matrices, matrix) > 0; }
};

// Likeliest first. Of forms that index alike in all of `trials`, only the first is kept.
std::vector<Form> formsOf(const std::vector<Trial>& trials);

}  // namespace lab::check
