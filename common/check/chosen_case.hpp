// A case with the student's own sizes and input values.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/trial.hpp"

namespace lab::check {

struct ChosenCase {
    std::map<std::string, double> sizes;                // the others are those of the small case
    std::map<std::string, std::vector<double>> inputs;  // one value fills a whole array

    bool isEmpty() const { return sizes.empty() && inputs.empty(); }
};

// These throw UserError if the case does not fit the exercise.
Trial planTrial(const Definition& exercise, const ChosenCase& chosen);
Trial makeTrial(const Definition& exercise, const ChosenCase& chosen, std::uint64_t seed);

}  // namespace lab::check
