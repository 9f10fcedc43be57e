#include "check/diagnose.hpp"

#include <algorithm>

#include "check/baseline.hpp"
#include "check/calls.hpp"
#include "check/effort.hpp"
#include "check/region.hpp"

namespace lab::check {
namespace {

// The one rule: the earliest stage silences every later suspect that has no proof of its own.
Suspects rootsAmong(Suspects suspects) {
    if (suspects.empty()) return suspects;
    const Stage root = std::ranges::min(suspects, {}, &Suspect::stage).stage;
    std::erase_if(suspects, [&](const Suspect& suspect) {
        return suspect.stage > root && !suspect.isProven;
    });
    return suspects;
}

// A fixed number does, and so does an index that is wrong in no known way.
bool spoilsOtherSizes(const Suspect& suspect) {
    return (suspect.mistake && suspect.mistake->id == "stale-size") ||
           (suspect.stage == Stage::index && !suspect.isProven);
}

class Diagnosis {
public:
    Diagnosis(const std::vector<Trial>& trials, Inquiry& inquiry)
        : trials_(trials),
          own_(trials.front()),
          inquiry_(inquiry),
          explained_(trials, inquiry),
          baseline_(trials, explained_, inquiry) {}

    // Where two trials show one mistake, the words come from the one on show.
    std::vector<Mistake> conclude(const Trial& shown) {
        Trials heard = baseline_.heard();
        std::stable_partition(heard.begin(), heard.end(),
                              [&](const Trial* trial) { return trial == &shown; });
        for (const Trial* trial : heard) gatherFrom(*trial);
        for (const int result : own_.results()) {
            gatherGaps(heard, result);
            gatherValues(heard, result);
        }
        if (std::ranges::any_of(suspects_[&own_], spoilsOtherSizes)) heard = {&own_};

        Suspects named;
        for (const Trial* trial : heard)
            std::ranges::copy(rootsAmong(suspects_[trial]), std::back_inserter(named));
        named.push_back({own_.passed() ? Stage::index : Stage::values, baseline_.mistake()});
        named.push_back({Stage::values, workInOneThread(trials_)});
        std::ranges::stable_sort(named, {}, &Suspect::stage);
        std::vector<Mistake> mistakes;
        for (const Suspect& suspect : named)
            if (suspect.mistake) addOnce(mistakes, *suspect.mistake);
        return mistakes;
    }

private:
    void gatherFrom(const Trial& trial) {
        Suspects& suspects = suspects_[&trial];
        const auto add = [&](const Suspects& more) {
            std::ranges::copy(more, std::back_inserter(suspects));
        };
        for (const Mistake& rule : trial.mistakes)
            suspects.push_back({Stage::setup, Mistake{rule.id, rule.message, trial.describe()}});
        if (trial.returned() && !baseline_.isAccountedFor(trial))
            for (const Mistake& call : mistakesInCalls(trial))
                suspects.push_back({Stage::setup, call});
        for (const Finding& finding : trial.findings)
            if (const auto suspect = suspectBehind(finding, trial)) suspects.push_back(*suspect);
        if (!trial.returned()) return;
        for (const int result : trial.results()) {
            const Forms& forms = explained_.formsFor(result);
            const Sample& sample = inquiry_.sampleOf(trial, result);
            if (isSound(trial)) add(suspectsInForms(trial, result));
            if (!trial.matrices[result].isRight() &&
                !(isSound(trial) && explained_.fitIn(trial, result) && !forms.empty())) {
                const Suspects ofReads = suspectsInReads(sample, forms);
                add(ofReads);
                if (!ofReads.empty() && explained_.isMislaunched(result))
                    suspects.push_back({Stage::shape});
            }
            add(suspectsInWriters(sample, forms, hasAGuard()));
        }
    }

    // With a single cell, all threads but one are surplus.
    bool hasAGuard() const {
        return std::ranges::any_of(trials_, [](const Trial& trial) {
            const auto hasSurplus = [](const Launch& launch) { return launch.threads() > 1; };
            return trial.isSingleCell() && trial.returned() && !trial.found(Kind::outOfBounds) &&
                   !trial.found(Kind::race) && !trial.found(Kind::badLaunch) &&
                   std::ranges::any_of(trial.launches, hasSurplus);
        });
    }

    // Forms that keep inside the arrays, with a store to each cell, cause no finding and no gap.
    Suspects suspectsInForms(const Trial& trial, int result) const {
        const Forms& forms = explained_.formsFor(result);
        std::vector<int> stores(trial.matrices[result].size());
        const auto count = [&](const Store& store) { return ++stores[store.cell] > 0; };
        const bool causesFaults = !Model::compute(trial, forms, result, count).strays.empty() ||
                                  std::ranges::count(stores, 1) < std::ssize(stores);
        Suspects suspects;
        for (const Form* form : forms)
            suspects.push_back({causesFaults ? Stage::index : Stage::values,
                                explained_.mistakeOf(*form, result), true});
        return suspects;
    }

    bool isClearUpTo(Stage stage, const Trial& trial) {
        return std::ranges::none_of(suspects_[&trial],
                                    [&](const Suspect& suspect) { return suspect.stage < stage; });
    }

    void gatherGaps(const Trials& trials, int result) {
        const Trials gappy =
            those(trials, [&](const Trial& trial) { return hasGaps(trial, result); });
        const Trials telling =
            those(gappy, [&](const Trial& trial) { return lacksThreads(trial, result); });
        const std::optional<Mistake> mistake =
            mistakeInCoverage(telling, addressesOf(trials_), result);
        for (const Trial* trial : gappy)
            suspects_[trial].push_back(
                {Stage::threads, mistake, std::ranges::count(telling, trial) > 0});
    }

    // Beyond those that the forms leave.
    bool hasGaps(const Trial& trial, int result) const {
        const Matrix& matrix = trial.matrices[result];
        if (!trial.returned() || matrix.isRight()) return false;
        const std::optional<Fit> fit =
            isSound(trial) ? explained_.fitIn(trial, result) : std::nullopt;
        return fit ? fit->gaps > 0 : Region(matrix).written < matrix.size();
    }

    // Whether the gaps are for want of threads, since a wrong index leaves gaps too.
    bool lacksThreads(const Trial& trial, int result) {
        const Sample& sample = inquiry_.sampleOf(trial, result);
        const Writers& writers = sample.writers();
        if (writers.cellsWritten == 0 && writers.outside > 0) return false;
        if (trial.isOwnSize() && writers.crowdTogether() &&
            (sample.hasRivals() || sample.isEmpty()))
            return false;
        return isClearUpTo(Stage::threads, trial) ||
               (isClearUpTo(Stage::index, trial) && writers.areTooFew()) ||
               (isSound(trial) && explained_.isMislaunched(result) &&
                Region(trial.matrices[result]).isCutShort());
    }

    void gatherValues(const Trials& trials, int result) {
        if (!explained_.formsFor(result).empty() || own_.inputCells() == 0) return;
        const Trials wrong = those(those(trials, isSound), [&](const Trial& trial) {
            return !explained_.fitIn(trial, result);
        });
        if (const std::optional<Suspect> suspect = suspectInValues(wrong, result))
            for (const Trial* trial : wrong) suspects_[trial].push_back(*suspect);
    }

    const std::vector<Trial>& trials_;
    const Trial& own_;
    Inquiry& inquiry_;
    Explanations explained_;
    Baseline baseline_;
    std::map<const Trial*, Suspects> suspects_;
};

}  // namespace

void addOnce(std::vector<Mistake>& mistakes, const Mistake& mistake) {
    if (std::ranges::count(mistakes, mistake.id, &Mistake::id) == 0) mistakes.push_back(mistake);
}

// A finding's advice is itself a guess at the mistake, so it stays only where it is borne out.
void diagnose(Verdict& verdict, Inquiry& inquiry) {
    const Trial& shown = verdict.trials[verdict.shown];
    verdict.mistakes = Diagnosis(verdict.trials, inquiry).conclude(shown);
    for (Mistake& mistake : verdict.mistakes) {
        const auto here = std::ranges::find(shown.mistakes, mistake.id, &Mistake::id);
        if (here != shown.mistakes.end())
            mistake = *here;
        else if (!mistake.seenAt.empty() && mistake.seenAt != shown.describe())
            mistake.message += " Seen at " + mistake.seenAt + ".";
    }
    for (Trial& trial : verdict.trials) {
        for (Finding& finding : trial.findings) {
            const std::optional<Suspect> suspect = suspectBehind(finding, trial);
            if (!suspect) continue;
            finding.isDoubted =
                suspect->mistake
                    ? std::ranges::count(verdict.mistakes, suspect->mistake->id, &Mistake::id) == 0
                    : suspect->stage > Stage::setup;
        }
    }
}

}  // namespace lab::check
