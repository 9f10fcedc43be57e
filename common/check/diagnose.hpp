// From failed trials to the names of the mistakes.
//
// Each kind of evidence puts forward suspects. One rule then chooses among them: in a trial, the
// earliest cause is the root, and it silences every later suspect that has no proof of its own.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "check/inquiry.hpp"
#include "check/verdict.hpp"

namespace lab::check {

// The way from the call to the values. A fault at one stage can look like one at any later stage.
enum class Stage {
    allocation,
    setup,    // pointers, copies, calls and launches that are refused
    shape,    // the launch has a dimension that the kernel ignores
    index,    // which cells a thread reads and writes
    threads,  // which threads work: the guard and the size of the grid
    order,    // races and barriers
    filling,  // reads of what nothing wrote
    values,
};

struct Suspect {
    Stage stage;
    std::optional<Mistake> mistake = {};  // none for a fault that has no name, which still silences
    bool isProven = false;                // no earlier fault could give its evidence
};
using Suspects = std::vector<Suspect>;

using Trials = std::vector<const Trial*>;

inline Trials addressesOf(const std::vector<Trial>& trials) {
    Trials all;
    for (const Trial& trial : trials) all.push_back(&trial);
    return all;
}

template <typename Keep>
Trials those(Trials trials, Keep keep) {
    std::erase_if(trials, [&](const Trial* trial) { return !keep(*trial); });
    return trials;
}

// Fills in the verdict's mistakes.
void diagnose(Verdict& verdict, Inquiry& inquiry);

// Adds a mistake, unless the list has one with that id.
void addOnce(std::vector<Mistake>& mistakes, const Mistake& mistake);

// ---- findings.cpp: what the simulator's findings mean in an exercise

std::optional<Suspect> suspectBehind(const Finding& finding, const Trial& trial);

// Whether the trial's outputs still say anything about its indices and its arithmetic.
bool isSound(const Trial& trial);

// ---- indexing.cpp: what the cells that were read say, whatever the values

// Up to three forms, each of which accounts for the reads of one more input.
Forms formsInReads(const Sample& sample, const std::vector<Form>& forms);

// For reads that `forms` leave unaccounted for.
Suspects suspectsInReads(const Sample& sample, const Forms& forms);

// ---- threads.cpp: what the threads that wrote say

Suspects suspectsInWriters(const Sample& sample, const Forms& forms, bool hasAGuard);

// Whether the kernel's indices and the launch's shape disagree at both sizes. Threads then come to
// their cells by another way than the author meant, which can look just like a wrong index.
bool isMislaunched(const Sample& own, const Sample& small);

// ---- coverage.cpp: what the cells that were never written say

// `trials` are those that have such cells, and `all` includes those that have none.
std::optional<Mistake> mistakeInCoverage(const Trials& trials, const Trials& all, int index);

// Whether the launch was a whole number of blocks short of the data, or over it.
bool hasRoundingFault(const Trial& trial);

// ---- sizes.cpp: what the sizes that work have in common. The first trial is one of them.

using Works = std::function<bool(const Trial&)>;
std::optional<Mistake> mistakeInSizes(const std::vector<Trial>& trials, const Works& works,
                                      Inquiry& inquiry);

// For code that works at no size: whether it writes the same cells at two of them.
std::optional<Mistake> sizesIgnored(const Trial& own, const Trial& small, Inquiry& inquiry);

// ---- patterns.cpp: what wrong values say, where no known mistake gives them

std::optional<Suspect> suspectInValues(const Trials& wrong, int index);

}  // namespace lab::check
