#include "check/diagnose.hpp"

#include <algorithm>

#include "check/calls.hpp"
#include "check/effort.hpp"
#include "check/explanations.hpp"
#include "check/region.hpp"

namespace lab::check {
namespace {

class Diagnosis {
public:
    Diagnosis(const std::vector<Trial>& trials, const Trial& shown, Inquiry& inquiry)
        : trials_(trials),
          own_(trials.front()),
          shown_(shown),
          inquiry_(inquiry),
          explained_(trials, inquiry) {
        for (int matrix = 0; matrix < std::ssize(own_.matrices); ++matrix)
            if (own_.matrices[matrix].isResult()) results_.push_back(matrix);
    }

    std::vector<Mistake> conclude() {
        const auto [ofSize, witnesses] = weighSizes();
        for (const Trial* trial : witnesses) gatherFrom(*trial);
        for (const int result : results_) {
            gatherGaps(witnesses, result);
            gatherValues(witnesses, result);
        }

        // A fixed number, or an index that is wrong in no known way, can do anything at another
        // size.
        const bool ownAlone = std::ranges::any_of(suspects_[&own_], [](const Suspect& suspect) {
            return (suspect.mistake && suspect.mistake->id == "stale-size") ||
                   (suspect.stage == Stage::index && !suspect.isProven);
        });
        Suspects named;
        for (const Trial* trial : witnesses) {
            const Suspects& suspects = suspects_[trial];
            if (suspects.empty() || (ownAlone && trial != &own_)) continue;
            const Stage root = std::ranges::min(suspects, {}, &Suspect::stage).stage;
            for (const Suspect& suspect : suspects)
                if (suspect.mistake && (suspect.isProven || suspect.stage == root))
                    named.push_back(suspect);
        }
        if (ofSize) named.push_back({Stage::index, ofSize});
        if (const auto mistake = workInOneThread(trials_))
            named.push_back({Stage::values, mistake});
        std::ranges::stable_sort(named, {}, &Suspect::stage);
        std::vector<Mistake> mistakes;
        for (const Suspect& suspect : named) addOnce(mistakes, *suspect.mistake);
        return mistakes;
    }

private:
    // ---- Sizes

    // A fixed number can look like any mistake at another size. So the other trials are heard only
    // once it is known that the code follows its sizes.
    std::pair<std::optional<Mistake>, Trials> weighSizes() {
        const Trials ownOnly = own_.passed() ? Trials() : Trials{&own_};
        Works works = [&](const Trial& trial) {
            return isAccountedFor(trial) || lacksOnlyAGuard(trial);
        };
        if (!works(own_)) {
            const std::set<std::pair<int, int>> rightAtOwnSize = rightParts(own_);
            if (rightAtOwnSize.empty())
                return {sizesIgnored(own_, trials_.at(trials_.size() > 1), inquiry_), ownOnly};
            works = [this, rightAtOwnSize](const Trial& trial) {
                const auto isUnknown = [&](int result) {
                    return inquiry_.sampleOf(trial, result).isEmpty();
                };
                return trial.passed() || !isSound(trial) ||
                       std::ranges::any_of(results_, isUnknown) ||
                       std::ranges::includes(rightParts(trial), rightAtOwnSize);
            };
        }
        if (const auto mistake = mistakeInSizes(trials_, works, inquiry_))
            return {mistake, ownOnly};
        if (!isAccountedFor(own_)) return {std::nullopt, those(failed(), works)};

        return {std::nullopt, failed()};
    }

    // With a single cell, a size that is off by one leaves none at all, so that case says least.
    // The one on show comes first.
    Trials failed() const {
        Trials all;
        for (const Trial& trial : trials_)
            if (!trial.passed()) all.insert(&trial == &shown_ ? all.begin() : all.end(), &trial);
        const Trials larger = those(all, std::not_fn(&Trial::isSingleCell));
        return larger.empty() ? all : larger;
    }

    // Whether a trial has nothing wrong beyond the forms and the findings of the lab's own size.
    bool isAccountedFor(const Trial& trial) const {
        if (trial.passed()) return true;
        if (!isSound(trial)) return false;
        bool strays = false, overlaps = false;
        for (const int result : results_) {
            const std::optional<Fit> fit = explained_.fitIn(trial, result);
            if (!trial.matrices[result].isRight() && (!fit || fit->gaps > 0)) return false;
            strays = strays || (fit && fit->strays);
            overlaps = overlaps || (fit && fit->overlaps);
        }
        return std::ranges::all_of(trial.findings, [&](const Finding& finding) {
            return !finding.isError || (finding.kind == Kind::outOfBounds && strays) ||
                   (finding.kind == Kind::race && overlaps) ||
                   own_.found(finding.kind, finding.reason);
        });
    }

    // Surplus threads spoil other cells at each size, so there the values cannot tell.
    bool lacksOnlyAGuard(const Trial& trial) const {
        return isSound(trial) && trial.found(Kind::outOfBounds) && isAccountedFor(own_) &&
               std::ranges::all_of(results_, [&](int result) {
                   const Sample& sample = inquiry_.sampleOf(trial, result);
                   return !sample.isEmpty() && sample.writers().outside > 0 &&
                          !sample.writers().leaveGaps() &&
                          sample.compare(explained_.formsFor(result)).isWhole;
               });
    }

    // Each result with each input that is read rightly for it, and with -1 if it is all written.
    // More is asked at the lab's own size, so that no part is right there by chance.
    std::set<std::pair<int, int>> rightParts(const Trial& trial) const {
        std::set<std::pair<int, int>> parts;
        for (const int result : results_) {
            const Sample& sample = inquiry_.sampleOf(trial, result);
            if (sample.isEmpty() ||
                (trial.isOwnSize() && !Region(trial.matrices[result]).isCutShort()))
                continue;
            const Agreement agreement = sample.compare(explained_.formsFor(result));
            for (const int input : trial.isOwnSize() ? agreement.exact : agreement.fitting)
                parts.emplace(result, input);
            if (!sample.writers().leaveGaps() &&
                (!trial.isOwnSize() || !sample.writers().crowdTogether()))
                parts.emplace(result, -1);
        }
        return parts;
    }

    // ---- Suspects

    void gatherFrom(const Trial& trial) {
        Suspects& suspects = suspects_[&trial];
        const auto add = [&](const Suspects& more) {
            std::ranges::copy(more, std::back_inserter(suspects));
        };
        for (const Mistake& rule : trial.mistakes) suspects.push_back({Stage::setup, rule});
        if (trial.returned() && !isAccountedFor(trial))
            for (const Mistake& call : mistakesInCalls(trial))
                suspects.push_back({Stage::setup, call});
        for (const Finding& finding : trial.findings)
            if (const auto suspect = suspectBehind(finding, trial)) suspects.push_back(*suspect);
        if (!trial.returned()) return;
        for (const int result : results_) {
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
            suspects.push_back({causesFaults ? Stage::index : Stage::values, form->mistake, true});
        return suspects;
    }

    // Those in which nothing earlier than `stage` is known to be wrong.
    Trials clearUpTo(Stage stage, const Trials& trials) {
        return those(trials, [&](const Trial& trial) {
            const auto isEarlier = [&](const Suspect& suspect) { return suspect.stage < stage; };
            return trial.returned() && std::ranges::none_of(suspects_[&trial], isEarlier);
        });
    }

    void gatherGaps(const Trials& trials, int result) {
        const Trials gappy = those(trials, [&](const Trial& trial) {
            const Matrix& matrix = trial.matrices[result];
            const std::optional<Fit> fit =
                isSound(trial) ? explained_.fitIn(trial, result) : std::nullopt;
            return trial.returned() && !matrix.isRight() &&
                   (fit ? fit->gaps > 0 : Region(matrix).written < matrix.size());
        });
        // A wrong index leaves gaps too.
        const Trials telling = those(gappy, [&](const Trial& trial) {
            const Sample& sample = inquiry_.sampleOf(trial, result);
            if (sample.writers().cellsWritten == 0 && sample.writers().outside > 0) return false;
            if ((sample.hasRivals() || sample.isEmpty()) && sample.writers().crowdTogether() &&
                trial.isOwnSize())
                return false;
            return !clearUpTo(Stage::threads, {&trial}).empty() ||
                   isShortOfThreads(trial, result) ||
                   (isSound(trial) && explained_.isMislaunched(result) &&
                    Region(trial.matrices[result]).isCutShort());
        });
        Trials all;
        for (const Trial& trial : trials_) all.push_back(&trial);
        const std::optional<Mistake> mistake = mistakeInCoverage(telling, all, result);
        for (const Trial* trial : gappy)
            suspects_[trial].push_back(
                {Stage::threads, mistake, std::ranges::count(telling, trial) > 0});
    }

    // Whatever the indices, so few threads with one write each cannot fill the result.
    bool isShortOfThreads(const Trial& trial, int result) {
        const Writers& writers = inquiry_.sampleOf(trial, result).writers();
        return !clearUpTo(Stage::index, {&trial}).empty() && writers.mostOfAThread == 1 &&
               writers.writeEachOnce() && writers.threadsLaunched > 0 &&
               writers.threadsLaunched < static_cast<double>(writers.cells);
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
    const Trial& shown_;
    Inquiry& inquiry_;
    Explanations explained_;
    std::vector<int> results_;
    std::map<const Trial*, Suspects> suspects_;
};

}  // namespace

void addOnce(std::vector<Mistake>& mistakes, const Mistake& mistake) {
    if (std::ranges::count(mistakes, mistake.id, &Mistake::id) == 0) mistakes.push_back(mistake);
}

// A finding's advice is itself a guess at the mistake, so it stays only where it is borne out.
void diagnose(Verdict& verdict, Inquiry& inquiry) {
    const Trial& shown = verdict.trials[verdict.shown];
    verdict.mistakes = Diagnosis(verdict.trials, shown, inquiry).conclude();
    for (Mistake& mistake : verdict.mistakes)
        if (!mistake.seenAt.empty() && mistake.seenAt != shown.describe())
            mistake.message += " Seen at " + mistake.seenAt + ".";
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
