// For each result, the forms under which the model does what the student's code did.
#pragma once

#include "check/diagnose.hpp"
#include "check/explain.hpp"

namespace lab::check {

class Explanations {
public:
    // The first of `trials` is at the lab's own size, and the second is small.
    Explanations(const std::vector<Trial>& trials, Inquiry& inquiry);
    Explanations(const Explanations&) = delete;
    Explanations& operator=(const Explanations&) = delete;

    // Empty if none was found, or if none is needed.
    const Forms& formsFor(int result) const { return chosen_[result]; }
    std::optional<Fit> fitIn(const Trial& trial, int result) const {
        return fitOf(trial, result, chosen_[result]);
    }

    // In full only if the forms give the small case's values too, where sizes do not coincide.
    Mistake mistakeOf(const Form& form, int result) const;

    bool isMislaunched(int result) const;

private:
    std::optional<Explanation> fromValues(int result) const;
    std::optional<Explanation> search(const Trials& trials, int result,
                                      const Forms& given = {}) const;
    Forms fromReads(int result) const;
    void refine(Forms& forms, int result) const;
    bool servesFor(const Forms& forms, int result) const;

    const Trial& own_;
    const Trial& small_;
    Trials sound_;
    Inquiry& inquiry_;
    std::vector<Form> forms_;
    std::vector<Forms> chosen_;
    mutable std::map<int, bool> mislaunched_;
};

}  // namespace lab::check
