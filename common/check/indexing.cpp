// Finds a wrong index from the cells that were read. That works where further mistakes have made
// the values unrecognisable.
#include <fmt/format.h>

#include <algorithm>

#include "check/diagnose.hpp"
#include "check/region.hpp"

namespace lab::check {
namespace {

constexpr std::size_t kMostForms = 3;
constexpr std::size_t kTellingCells = 6;

template <typename Holds>
bool ofEveryWitness(const Sample& sample, Holds holds) {
    return std::ranges::all_of(sample.cells(), [&](const auto& entry) {
        return std::ranges::all_of(entry.second, holds);
    });
}

// The model may store where the student does not only if a short grid accounts for that, and it may
// not leave the student's stores outside the result unexplained.
bool storesFit(const Sample& sample, const Forms& forms) {
    const auto moves = [&](const Form* form) { return form->distorts(sample.result()); };
    const Matrix& result = sample.trial().matrices[sample.result()];
    if (std::ranges::none_of(forms, moves) && Region(result).isCutShort()) return true;
    bool fits = true;
    Model::compute(sample.trial(), forms, sample.result(),
                   [&](const Store& store) { return fits = result.isWritten(store.cell); });
    return fits;
}

bool isWrittenOnceEach(const Sample& sample) {
    const Matrix& result = sample.trial().matrices[sample.result()];
    const std::vector<Write>& writes = sample.flow().writesTo(sample.result());
    return writes.size() == result.size() && Region(result).written == result.size();
}

// Not merely too few or too many, as a loop or a test that is wrong would make it.
bool readsOtherCells(const Sample& sample, const Forms& forms, int input) {
    return std::ranges::any_of(sample.needs(forms), [&](const auto& entry) {
        const std::span<const Place> due = placesIn(input, entry.second.front());
        const std::span<const Place> used =
            placesIn(input, sample.cells().at(entry.first).front().sources);
        return !std::ranges::includes(due, used) && !std::ranges::includes(used, due);
    });
}

// Whether most writes have just the sources that some other cell needs.
bool isMisplaced(const Sample& sample, const Forms& forms) {
    std::map<std::vector<Place>, std::set<std::int64_t>> cellsOf;
    for (const auto& [cell, witnesses] : sample.cells())
        for (const Witness& witness : witnesses) cellsOf[witness.sources];
    Model::follow(sample.trial(), forms, sample.result(), [&](const Store& store) {
        if (const auto known = cellsOf.find(distinct(store.reads)); known != cellsOf.end())
            known->second.insert(store.cell);
        return true;
    });
    std::size_t all = 0, misplaced = 0;
    for (const auto& [cell, witnesses] : sample.cells()) {
        for (const Witness& witness : witnesses) {
            const std::set<std::int64_t>& due = cellsOf[witness.sources];
            ++all;
            misplaced += due.size() == 1 && !due.contains(cell) ? 1 : 0;
        }
    }
    return 2 * misplaced > all;
}

}  // namespace

Forms formsInReads(const Sample& sample, const std::vector<Form>& forms) {
    Forms chosen;
    if (sample.cells().size() < kTellingCells) return chosen;
    Agreement reached = sample.compare({});
    while (reached.fitting != sample.inputs() && chosen.size() < kMostForms) {
        Forms best;
        Agreement most = reached;
        for (const Form& form : forms) {
            Forms candidate = chosen;
            candidate.push_back(&form);
            const Agreement agreement = sample.compare(candidate);
            const bool isGain = agreement.fitting.size() > reached.fitting.size() &&
                                std::ranges::includes(agreement.fitting, reached.fitting);
            if (isGain &&
                std::pair(agreement.fitting.size(), agreement.writes) >
                    std::pair(most.fitting.size(), most.writes) &&
                storesFit(sample, candidate))
                best = candidate, most = agreement;
        }
        if (best.empty()) break;
        chosen = best, reached = most;
    }
    return chosen;
}

Suspects suspectsInReads(const Sample& sample, const Forms& forms) {
    const Agreement agreement = sample.compare(forms);
    if (sample.isEmpty() || agreement.isWhole) return {};
    Suspects suspects = {{Stage::index}};
    // At another size these can be the work of a loop that does not run at all, or of a size
    // mix-up.
    const bool isOwnSize = sample.trial().parameters == sample.trial().exercise->cases.front();
    if (sample.cells().size() < kTellingCells || !isOwnSize) return suspects;

    const std::vector<Matrix>& matrices = sample.trial().matrices;
    const Matrix& result = matrices[sample.result()];
    if (!isWrittenOnceEach(sample) && isMisplaced(sample, forms))
        return {{Stage::index,
                 Mistake{"wrong-index",
                         fmt::format("The index into `{}` is wrong: threads read what one cell "
                                     "needs, and store the result in another.",
                                     result.name)}}};
    for (const int input : sample.inputs()) {
        if (agreement.fitting.contains(input)) continue;
        if (ofEveryWitness(sample, [&](const Witness& witness) { return witness.ignores(input); }))
            suspects.push_back(
                {Stage::index,
                 Mistake{"input-ignored", fmt::format("`{}` is never read for `{}`.",
                                                      matrices[input].name, result.name)}});
        else if (isWrittenOnceEach(sample) &&
                 agreement.fitting.size() + 1 == sample.inputs().size() &&
                 readsOtherCells(sample, forms, input))
            suspects.push_back(
                {Stage::index,
                 Mistake{
                     "wrong-index",
                     fmt::format("Each cell of `{}` is written once, but from the wrong cells of "
                                 "`{}`. Look at that index, and at the loops around it.",
                                 result.name, matrices[input].name)}});
    }
    return suspects;
}

}  // namespace lab::check
