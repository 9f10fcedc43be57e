// The JSON that a check reads and writes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/trial.hpp"

namespace lab::check {

struct Verdict;

// The simulator's findings, or nothing unless the text is a whole and valid report.
std::optional<std::vector<Finding>> parseFindings(const std::string& json);

// An error that has no line.
Finding makeFinding(Kind kind, const std::string& message);

std::string toJson(const Verdict& verdict);

}  // namespace lab::check
