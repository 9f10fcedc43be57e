// Lays what the student's threads read for a cell beside what the model reads for it.
#pragma once

#include <set>

#include "check/writers.hpp"

namespace lab::check {

using Forms = std::vector<const Form*>;

// One write, and the input cells behind it.
class Witness {
public:
    Witness(const Flow& flow, const Write& write, std::vector<Place> sources)
        : write(write), sources(std::move(sources)), flow_(&flow) {}

    // These take the cells of one matrix, in order.
    bool hasRead(std::span<const Place> needs) const;
    // It has read those, and no others since its write before.
    bool fits(int matrix, std::span<const Place> needs) const;
    bool ignores(int matrix) const;

    Write write;
    std::vector<Place> sources;

private:
    const std::vector<Place>& allSources() const;

    const Flow* flow_;
    mutable std::optional<std::vector<Place>> allSources_;
};

// Those of one matrix, among places that are in order.
std::span<const Place> placesIn(int matrix, std::span<const Place> places);

// How the model, with some forms, compares with a sample.
struct Agreement {
    std::set<int> fitting;  // the inputs of which each cell has a write that fits
    std::set<int> exact;    // and of which most writes read the very same cells as the model
    bool isWhole = false;   // each cell has a write that fits in every input
    int writes = 0;         // that do
};

// A few dozen cells of one result, from all over it, each with the threads that wrote it in the
// last launch to do so.
class Sample {
public:
    Sample(const Trial& trial, const Flow& flow, int result);

    const Trial& trial() const { return *trial_; }
    const Flow& flow() const { return *flow_; }
    int result() const { return result_; }
    const std::map<std::int64_t, std::vector<Witness>>& cells() const { return cells_; }
    const Writers& writers() const { return writers_; }
    bool isEmpty() const { return cells_.empty(); }
    // Whether a cell is written over by a thread that took no notice of its value.
    bool hasRivals() const;

    // For each of those cells, the reads of each of the model's stores to it.
    using Needs = std::map<std::int64_t, std::vector<std::vector<Place>>>;
    Needs needs(const Forms& forms) const;
    // The inputs that the model reads for them, with no mistake.
    const std::set<int>& inputs() const { return inputs_; }

    Agreement compare(const Forms& forms) const;
    bool readsAsUsual(const Forms& forms) const { return needs(forms) == usual_; }
    // Whether the threads have read all that these forms say that they read.
    bool bearsOut(const Forms& forms) const;

private:
    const Trial* trial_;
    const Flow* flow_;
    int result_;
    Writers writers_;
    std::map<std::int64_t, std::vector<Witness>> cells_;
    std::vector<bool> wanted_;
    Needs usual_;
    std::set<int> inputs_;
};

}  // namespace lab::check
