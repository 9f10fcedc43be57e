// What a check concludes.
#pragma once

#include <string>
#include <vector>

#include "check/child.hpp"

namespace lab::check {

struct Verdict {
    std::string status;  // pass, fail, todo or build-error
    std::vector<Trial> trials;
    std::size_t shown = 0;  // the smallest trial that failed, or one that makes a good example

    std::vector<Mistake> mistakes;
    std::vector<Mistake> warnings;
    std::vector<std::string> evidence;
    std::vector<std::string> linkErrors;

    std::size_t smallCase() const { return trials.size() > 1 ? 1 : 0; }
};

Verdict judge(const Definition& exercise, const Runner& runner);

}  // namespace lab::check
