// Further runs of an answer that has failed. Each is made only when it is asked for, and once.
#pragma once

#include <functional>
#include <map>

#include "check/agreement.hpp"
#include "check/child.hpp"

namespace lab::check {

class Inquiry {
public:
    // `judgeTrial` applies the exercise's rules to a trial that has run.
    Inquiry(const Runner& runner, std::function<void(Trial&)> judgeTrial)
        : runner_(runner), judgeTrial_(std::move(judgeTrial)) {}

    const Trial& tryCase(const Definition& exercise, const Case& parameters);

    // From blocks all over the launch, if it is too large to be recorded whole.
    const Flow& flowOf(const Trial& trial);
    const Sample& sampleOf(const Trial& trial, int result);
    // With that one block recorded whole.
    Flow flowOf(const Trial& trial, BlockName block) const;

private:
    const Runner& runner_;
    std::function<void(Trial&)> judgeTrial_;
    std::map<Case, Trial> trials_;
    std::map<const Trial*, Flow> flows_;
    std::map<std::pair<const Trial*, int>, Sample> samples_;
};

}  // namespace lab::check
