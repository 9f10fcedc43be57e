// Searches for the one or two forms under which the model gives the student's very numbers.
#pragma once

#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include "check/model.hpp"

namespace lab::check {

// How well some forms account for one result. A cell that the student never wrote contradicts
// nothing, since a grid that is too small can come on top of any other mistake.
struct Fit {
    int explained = 0;          // wrong cells that the model gets exactly as the student did
    std::set<float> values;     // the first two different ones among those
    int guessed = 0;            // cells that come from outside an array, and so prove nothing
    int gaps = 0;               // cells that the model writes and the student does not
    bool strays = false;        // the model goes outside an array
    bool confirmed = false;     // and the simulator saw the student go to one of the same places
    bool leavesFaults = false;  // the student goes outside an array, and the model does not
    bool overlaps = false;      // the model writes a cell more than once

    void explain(float value) {
        ++explained;
        if (values.size() < 2) values.insert(std::isfinite(value) ? value : INFINITY);
    }
};

struct Explanation {
    std::vector<const Form*> forms;  // none: whatever was written is right
    Fit fit;
};

// Empty if the trial contradicts these forms.
std::optional<Fit> fitOf(const Trial& trial, int matrix, const std::vector<const Form*>& forms);

// What the trace has to say on forms that fit the values.
struct Veto {
    std::function<bool(const Trial&, const Place& stray)> allowsStray;
    std::function<bool(const std::vector<const Form*>&)> allows;
};

// The simplest explanation that none of the trials contradicts, and that some of them support. It
// adds to the forms that are `given`.
std::optional<Explanation> explain(std::vector<const Trial*> trials, int matrix,
                                   const std::vector<Form>& forms,
                                   const std::vector<const Form*>& given, const Veto& veto);

}  // namespace lab::check
