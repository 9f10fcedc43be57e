// The part of a result that was written.
#pragma once

#include <string>

#include "check/trial.hpp"

namespace lab::check {

// The smallest box that holds every written cell.
struct Region {
    explicit Region(const Matrix& matrix);

    bool isPrefix() const { return written == end; }
    bool isFullBox() const;
    // As a launch or a loop that is too short leaves it. Anything else takes a wrong index.
    bool isCutShort() const;

    Shape low, high;
    std::size_t written = 0;
    std::size_t end = 0;
};

// "Only part of a 33x5 `Mout` is written: row 0 to 15."
std::string describeWritten(const Matrix& matrix);

}  // namespace lab::check
