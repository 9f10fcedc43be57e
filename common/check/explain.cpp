#include "check/explain.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace lab::check {
namespace {

// Roughly, the values that one search may read. Unlike a time limit, it ends alike everywhere.
constexpr std::int64_t kSearchBudget = 25'000'000;
constexpr int kFewCells = 8;

// What a run of the model did to one cell.
struct Written {
    int times = 0;
    bool guessed = false;
    bool matched = false;
};

// Whether the simulator saw the student go to one of these places.
bool wasSeen(const Trial& trial, const std::vector<Place>& strays) {
    return std::ranges::any_of(trial.findings, [&](const Finding& finding) {
        return finding.kind == Kind::outOfBounds &&
               std::ranges::any_of(strays, [&](const Place& stray) {
                   return finding.index == stray.cell &&
                          finding.buffer == trial.matrices[stray.matrix].name;
               });
    });
}

std::optional<Fit> tally(const Matrix& result, const std::vector<Written>& cells) {
    Fit fit;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const Written& model = cells[cell];
        fit.overlaps = fit.overlaps || model.times > 1;
        if (std::isnan(result.expected[cell])) continue;
        if (!result.isWritten(cell))  // a zero that was only cleared may be just as meant
            fit.gaps += model.times > 0 && !(model.matched && result.obtained[cell] == 0) ? 1 : 0;
        else if (model.guessed)
            ++fit.guessed;
        else if (!model.matched)
            return std::nullopt;
        else if (!result.isRight(cell))
            fit.explain(result.obtained[cell]);
    }
    return fit;
}

std::optional<Fit> fitWithin(const Trial& trial, int matrix, const std::vector<const Form*>& forms,
                             std::int64_t& budget, const Veto* veto) {
    const Matrix& result = trial.matrices[matrix];
    const bool mayStray = trial.found(Kind::outOfBounds);
    const bool mayOverlap = trial.exercise->runs == Runs::OnHost || trial.found(Kind::race);
    const bool writesAstray = std::ranges::any_of(
        forms, [&](const Form* form) { return form->distorts(matrix) || form->known >= 0; });

    // Nearly every candidate is wrong, and shows it within a few cells.
    struct Stored {
        std::int64_t cell;
        double value;
        bool guessed;
    };
    std::vector<Stored> stores;
    bool contradicted = false;
    const auto receive = [&](const Store& store) {
        stores.push_back({store.cell, store.value, !store.strays.empty()});
        const bool isJudged =
            result.isWritten(store.cell) && !std::isnan(result.expected[store.cell]);
        if (store.strays.empty())
            contradicted =
                isJudged && !(mayOverlap && writesAstray) && !result.holds(store.cell, store.value);
        else
            contradicted = !mayStray || (isJudged && veto != nullptr &&
                                         !veto->allowsStray(trial, store.strays.back()));
        return !contradicted;
    };
    const Model::Footprint footprint = Model::compute(trial, forms, matrix, receive);
    const std::vector<Place>& strays = footprint.strays;
    budget -= footprint.reads + 4 * std::ssize(stores) + 100;
    if (contradicted || (!strays.empty() && !mayStray)) return std::nullopt;

    std::vector<Written> cells(result.size());
    for (const Stored& store : stores) {
        Written& cell = cells[store.cell];
        ++cell.times;
        cell.guessed = cell.guessed || store.guessed;
        cell.matched = cell.matched || result.holds(store.cell, store.value);
    }
    std::optional<Fit> fit = tally(result, cells);
    if (!fit || (fit->overlaps && !mayOverlap)) return std::nullopt;
    fit->strays = !strays.empty();
    fit->leavesFaults = mayStray && !fit->strays;
    fit->confirmed = wasSeen(trial, strays);
    return fit;
}

class Search {
public:
    Search(std::vector<const Trial*> trials, int matrix, std::vector<const Form*> given, Veto veto)
        : trials_(std::move(trials)),
          matrix_(matrix),
          given_(std::move(given)),
          veto_(std::move(veto)) {
        std::ranges::stable_sort(trials_, {}, &Trial::resultCells);
    }

    void consider(const std::vector<const Form*>& added) {
        std::vector<const Form*> forms = given_;
        forms.insert(forms.end(), added.begin(), added.end());
        Fit total;
        for (const Trial* trial : trials_) {
            if (budget_ < 0) return;
            const std::optional<Fit> fit = fitWithin(*trial, matrix_, forms, budget_, &veto_);
            if (!fit) return;
            total.explained += fit->explained;
            total.values.insert(fit->values.begin(), fit->values.end());
            total.guessed += fit->guessed;
            total.gaps += fit->gaps;
            total.strays = total.strays || fit->strays;
            total.confirmed = total.confirmed || fit->confirmed;
            total.overlaps = total.overlaps || fit->overlaps;
            total.leavesFaults = total.leavesFaults || fit->leavesFaults;
            // More trials can only add gaps, faults and guesses.
            if (best_ && std::tuple(total.gaps > 0, total.leavesFaults, forms.size(),
                                    total.guessed) >= rank(*best_))
                return;
        }
        const Explanation candidate{forms, total};
        if (isSupported(candidate) && (!best_ || rank(candidate) < rank(*best_)) &&
            (forms.empty() || veto_.allows(forms)))
            best_ = candidate;
    }

    const std::optional<Explanation>& best() const { return best_; }

private:
    // Not to be contradicted is not enough: the forms must have foretold something.
    bool isSupported(const Explanation& candidate) const {
        const Fit& fit = candidate.fit;
        if (candidate.forms.empty()) return true;
        // Any number of mistakes turn all inputs into 0, or into 1.
        const bool hasInputs = trials_.front()->matrices.front().role != Role::Output;
        if (hasInputs && fit.explained > kFewCells && fit.values.size() == 1 &&
            std::isfinite(*fit.values.begin()))
            return false;
        if (fit.explained > 0) return fit.explained >= fit.guessed / 20 || fit.confirmed;
        if (fit.strays) return fit.confirmed;
        return fit.gaps == 0;
    }

    // Lower is better. A form more is worth it only if it accounts for every gap, or every stray.
    static std::tuple<bool, bool, std::size_t, int> rank(const Explanation& explanation) {
        const Fit& fit = explanation.fit;
        return {fit.gaps > 0, fit.leavesFaults || (fit.strays && !fit.confirmed),
                explanation.forms.size(), fit.guessed};
    }

    std::vector<const Trial*> trials_;
    int matrix_;
    std::vector<const Form*> given_;
    Veto veto_;
    std::int64_t budget_ = kSearchBudget;
    std::optional<Explanation> best_;
};

}  // namespace

std::optional<Fit> fitOf(const Trial& trial, int matrix, const std::vector<const Form*>& forms) {
    std::int64_t budget = 0;
    return fitWithin(trial, matrix, forms, budget, nullptr);
}

std::optional<Explanation> explain(std::vector<const Trial*> trials, int matrix,
                                   const std::vector<Form>& forms,
                                   const std::vector<const Form*>& given, const Veto& veto) {
    if (trials.empty()) return std::nullopt;
    Search search(std::move(trials), matrix, given, veto);
    search.consider({});
    if (search.best() && search.best()->fit.gaps == 0) return search.best();
    for (const Form& form : forms) search.consider({&form});
    if (!given.empty()) return search.best();

    if (const std::optional<Explanation> single = search.best()) {
        if (single->fit.gaps > 0 && !single->forms.empty())
            for (const Form& form : forms) search.consider({single->forms.front(), &form});
        return search.best();
    }
    for (auto first = forms.begin(); first != forms.end(); ++first)
        for (auto second = first + 1; second != forms.end(); ++second)
            search.consider({&*first, &*second});
    return search.best();
}

}  // namespace lab::check
