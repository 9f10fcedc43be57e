// The JSON that a check reads and writes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/chosen_case.hpp"
#include "check/flow.hpp"

namespace lab::check {

struct Timing;
struct Verdict;

// What ./lab asks of the judge beyond an ordinary check.
struct Wishes {
    ChosenCase chosen;
    bool allPrinted = false;
    // If set, the case on show is kept there for the runner, and its results say what each cell
    // needs.
    std::string keepAt;
    // If above 0, the judge gives no verdict but the time that the chosen sizes take. It gives up
    // on a block that has more work than this.
    double timedWork = 0;
};

Wishes parseWishes(const std::string& json);

// The simulator's findings, or nothing unless the text is a whole and valid report.
std::optional<std::vector<Finding>> parseFindings(const std::string& json);

// Empty unless the two make a whole trace, in which every number that stands for something does.
Trace parseTrace(const std::string& json, const std::string& events);

// An error that has no line.
Finding makeFinding(Kind kind, const std::string& message);

std::string toJson(const Verdict& verdict, const Wishes& wishes);
std::string toJson(const Timing& timing);

}  // namespace lab::check
