// What is right at the lab's own size, and whether it stays so at the others.
//
// A fixed number can look like any mistake at another size. So the other trials are heard only once
// it is known that the code follows its sizes.
#pragma once

#include "check/explanations.hpp"

namespace lab::check {

class Baseline {
public:
    Baseline(const std::vector<Trial>& trials, const Explanations& explained, Inquiry& inquiry);

    // Why the code does not follow its sizes, if that shows.
    const std::optional<Mistake>& mistake() const { return mistake_; }
    // The failed trials whose evidence counts.
    const Trials& heard() const { return heard_; }

    // Whether a trial has nothing wrong beyond the forms and the findings of the lab's own size.
    bool isAccountedFor(const Trial& trial) const;

private:
    // A result, with an input that is read rightly for it, or with none if it is all written.
    using Parts = std::set<std::pair<int, std::optional<int>>>;

    bool lacksOnlyAGuard(const Trial& trial) const;
    Parts rightParts(const Trial& trial) const;
    bool keeps(const Parts& parts, const Trial& trial) const;

    const Trial& own_;
    const Explanations& explained_;
    Inquiry& inquiry_;
    std::optional<Mistake> mistake_;
    Trials heard_;
};

}  // namespace lab::check
