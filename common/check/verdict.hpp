// What a check concludes.
#pragma once

#include <string>
#include <vector>

#include "check/child.hpp"
#include "check/chosen_case.hpp"

namespace lab::check {

// A thread, by the number of its launch in the process, and its coordinates.
struct ThreadName {
    std::uint64_t launch = 0;
    std::array<unsigned, 3> block = {}, thread = {};
};

// What the trace shows of the first cell that is wrong.
struct Fact {
    std::string matrix;
    std::size_t cell = 0;
    std::string summary;
    std::vector<std::string> details;  // whole sentences
    std::string file;
    int line = 0;  // of the write, or else of the launch
    std::optional<ThreadName> writer;
};

struct Verdict {
    std::string status;  // pass, fail, todo or build-error
    std::vector<Trial> trials;
    std::size_t shown = 0;  // the smallest trial that failed, or one that makes a good example

    std::optional<Fact> fact;
    std::vector<Mistake> mistakes;
    std::vector<Mistake> warnings;
    std::vector<std::string> evidence;
    std::vector<std::string> linkErrors;

    std::size_t smallCase() const { return trials.size() > 1 ? 1 : 0; }
};

Verdict judge(const Definition& exercise, const Runner& runner);

// On that case alone. Chosen values can fit any number of mistakes, so it gives only the facts.
Verdict judge(const Definition& exercise, const ChosenCase& chosen, const Runner& runner);

}  // namespace lab::check
