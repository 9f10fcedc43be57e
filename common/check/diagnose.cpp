#include "check/diagnose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "check/calls.hpp"
#include "check/explain.hpp"
#include "core/print.hpp"

namespace lab::check {
namespace {

constexpr int kConvincingCells = 6;

bool isSound(const Trial& trial) {
    return trial.returned() && trial.mistakes.empty() &&
           std::ranges::none_of(trial.findings, spoilsOutputs);
}

bool hasSurplusThreads(const Trial& trial) {
    return trial.found(Kind::outOfBounds, Reason::surplusThreads);
}

// Zeros everywhere: any number of mistakes could give those.
bool isBlank(const Matrix& matrix) {
    bool written = false;
    for (std::size_t cell = 0; cell < matrix.size(); ++cell) {
        if (matrix.isWritten(cell) && !matrix.holds(cell, 0)) return false;
        written = written || matrix.isWritten(cell);
    }
    return written;
}

// Each step may name mistakes, and leaves to the later ones only what it could not account for.
class Diagnosis {
public:
    Diagnosis(Verdict& verdict, const Probe& probe, std::uint64_t seed)
        : verdict_(verdict),
          own_(verdict.trials.front()),
          small_(verdict.trials[verdict.smallCase()]),
          probe_(probe),
          seed_(seed),
          forms_(formsOf(verdict.trials)) {
        all_.push_back(&verdict.trials[verdict.shown]);
        for (const Trial& trial : verdict.trials)
            if (&trial != all_.front()) all_.push_back(&trial);
        sound_ = those(all_, isSound);
    }

    void run() {
        explainResults();
        const std::optional<Mistake> ofSize = explainSizes();
        if (ofSize) name(*ofSize);
        // What goes wrong at other sizes follows from that, and needs no name of its own.
        const Trials telling = ofSize ? Trials{&own_} : all_;
        for (const Trial* trial : telling)
            for (const Mistake& rule : trial->mistakes) name(rule);
        explainCalls(telling);
        explainGaps(those(telling, isSound));
        explainFindings(telling);
        if (!ofSize) explainValues();
    }

private:
    void name(const Mistake& mistake) { addOnce(verdict_.mistakes, mistake); }
    bool named(std::string_view id) const {
        return std::ranges::count(verdict_.mistakes, id, &Mistake::id) > 0;
    }

    void explainResults() {
        for (int matrix = 0; matrix < std::ssize(own_.matrices); ++matrix) {
            const auto wrong = [&](const Trial& trial) {
                return !trial.matrices[matrix].isRight();
            };
            if (those(sound_, wrong).empty()) continue;
            results_[matrix] = explainResult(matrix);
        }
        for (auto& [matrix, explanation] : results_) {
            for (const auto& [other, rival] : results_)
                if (explanation && rival && servesFor(rival->forms, matrix)) explanation = rival;
            if (!explanation) continue;
            for (const Form* form : explanation->forms) name(form->mistake);
        }
    }

    // Looks for forms that hold at every size; failing that, wherever surplus threads do not
    // scribble over the result; failing that, at the lab's own size or the small one.
    std::optional<Explanation> explainResult(int matrix) const {
        const auto saysSomething = [&](const Trial& trial) {
            return !isBlank(trial.matrices[matrix]);
        };
        if (those(sound_, saysSomething).empty()) return std::nullopt;
        if (auto found = explain(sound_, matrix, forms_)) return found;
        const Trials guarded = those(sound_, std::not_fn(hasSurplusThreads));
        if (guarded.size() < sound_.size() && guarded.size() > 1)
            if (auto found = explain(guarded, matrix, forms_)) return found;

        // At a single size, many things could leave the same cells unwritten.
        std::optional<Explanation> found = explain(those({&own_}, isSound), matrix, forms_);
        if (found && found->fit.explained == 0) found->forms.clear();
        if (found) return found;

        // Rounding can swamp a mistake at large sizes.
        found = explain(those({&small_}, isSound), matrix, forms_);
        return found && found->fit.explained >= kConvincingCells ? found : std::nullopt;
    }

    // One cause for two results is likelier than two causes.
    bool servesFor(const std::vector<const Form*>& forms, int matrix) const {
        const auto holds = [&](const Trial* trial) {
            const std::optional<Fit> fit = fitOf(*trial, matrix, forms);
            return fit && fit->gaps == 0 && fit->guessed == 0;
        };
        return forms.size() == results_.at(matrix)->forms.size() &&
               std::ranges::all_of(sound_, holds);
    }

    std::optional<Fit> fitIn(const Trial& trial, int matrix) const {
        const auto result = results_.find(matrix);
        if (result == results_.end() || !result->second) return fitOf(trial, matrix, {});
        return fitOf(trial, matrix, result->second->forms);
    }

    // Whether the named forms lead the trial outside an array, or to write a cell twice.
    Fit foretold(const Trial& trial) const {
        Fit total;
        for (const auto& [matrix, explanation] : results_) {
            const Fit fit = isSound(trial) ? fitIn(trial, matrix).value_or(Fit()) : Fit();
            total.strays = total.strays || fit.strays;
            total.overlaps = total.overlaps || fit.overlaps;
        }
        return total;
    }

    // Whether a trial has nothing wrong beyond the named forms and the lab's own size's findings.
    bool isAccountedFor(const Trial& trial) const {
        if (trial.passed()) return true;
        if (!isSound(trial)) return false;
        for (int matrix = 0; matrix < std::ssize(trial.matrices); ++matrix) {
            if (trial.matrices[matrix].isRight()) continue;
            const std::optional<Fit> fit = fitIn(trial, matrix);
            if (!fit || fit->gaps > 0) return false;
        }
        const Fit fit = foretold(trial);
        return std::ranges::all_of(trial.findings, [&](const Finding& f) {
            return !f.isError || (f.kind == Kind::outOfBounds && fit.strays) ||
                   (f.kind == Kind::race && fit.overlaps) || own_.found(f.kind, f.reason);
        });
    }

    std::optional<Mistake> explainSizes() const {
        const Works works = [&](const Trial& trial) { return isAccountedFor(trial); };
        if (!works(own_) || those(all_, std::not_fn(works)).empty()) return std::nullopt;
        return mistakeInSizes(verdict_.trials, works, [&](const Case& parameters) {
            return probe_(makeTrial(*own_.exercise, parameters, seed_));
        });
    }

    void explainCalls(const Trials& trials) {
        for (const Trial* trial : trials) {
            if (trial->passed() || !trial->returned() || isAccountedFor(*trial)) continue;
            const std::vector<Mistake> mistakes = mistakesInCalls(*trial);
            for (const Mistake& mistake : mistakes) name(mistake);
            callsAreWrong_ = callsAreWrong_ || !mistakes.empty();
            if (callsAreWrong_) return;
        }
    }

    void explainGaps(const Trials& trials) {
        const auto hasNoBlocks = [](const Trial& trial) {
            return trial.found(Kind::badLaunch, Reason::emptyGrid);
        };
        if (callsAreWrong_ || !those(all_, hasNoBlocks).empty())
            return;  // the gaps follow from those
        for (const auto& [key, explanation] : results_) {
            const int matrix = key;
            const Trials gappy = those(trials, [&](const Trial& trial) {
                const std::optional<Fit> fit = fitIn(trial, matrix);
                if (trial.found(Kind::badCopy) && trial.exercise->runs == Runs::InKernels)
                    return false;
                return fit ? fit->gaps > 0
                           : !trial.found(Kind::outOfBounds) && !trial.found(Kind::race);
            });
            if (const auto mistake = mistakeInCoverage(gappy, matrix)) name(*mistake);
        }
    }

    void explainFindings(const Trials& trials) {
        std::vector<Mistake> first;  // these keep the rest from running at all
        for (const Trial* trial : trials) {
            const Fit fit = foretold(*trial);
            for (const Finding& finding : trial->findings) {
                const std::optional<Mistake> mistake = mistakeBehind(reread(finding), *trial);
                if (!mistake || followsFromAnother(finding, *trial, fit)) continue;
                addOnce(spoilsOutputs(finding) ? first : verdict_.mistakes, *mistake);
            }
        }
        for (const Mistake& mistake : verdict_.mistakes) addOnce(first, mistake);
        verdict_.mistakes = first;
    }

    // A line that reads an unwritten cell and writes it back need not be adding to it.
    Finding reread(Finding finding) const {
        const auto blank = [&](const auto& entry) { return isBlank(own_.matrices[entry.first]); };
        if (finding.reason == Reason::accumulateIntoUnwritten &&
            std::ranges::any_of(results_, blank))
            finding.reason = Reason::neverWritten;
        return finding;
    }

    bool followsFromAnother(const Finding& finding, const Trial& trial, const Fit& fit) const {
        if (finding.kind == Kind::outOfBounds)
            return fit.strays || callsAreWrong_ ||
                   (finding.reason == Reason::surplusThreads && !isGuardless());
        if (finding.kind == Kind::race && finding.reason != Reason::missingBarrier)
            return fit.overlaps || trial.found(Kind::outOfBounds) || named("missing-guard") ||
                   !those(all_, hasSurplusThreads).empty();
        if (finding.kind == Kind::uninitializedRead && finding.reason == Reason::neverWritten)
            return callsAreWrong_ || trial.found(Kind::badCopy) || trial.found(Kind::race) ||
                   trial.found(Kind::hostPointerInKernel) || trial.found(Kind::outOfBounds);
        return false;
    }

    // A wrong index can also overrun only at the grid's edge. But it cannot where there is a single
    // cell, nor while the results are accounted for.
    bool isGuardless() const {
        const auto overrunsOneCell = [](const Trial& trial) {
            return trial.isSingleCell() && hasSurplusThreads(trial);
        };
        const auto fits = [&](const Trial& trial) {
            return !hasSurplusThreads(trial) ||
                   std::ranges::all_of(results_, [&](const auto& entry) {
                       return fitIn(trial, entry.first).has_value();
                   });
        };
        return !named("stale-size") &&
               (!those(all_, overrunsOneCell).empty() || those(sound_, std::not_fn(fits)).empty());
    }

    void explainValues() {
        if (callsAreWrong_ || named("stale-size") || named("unfilled-buffer") ||
            named("shared-cell"))
            return;
        const Trials clean = those(sound_, std::not_fn(hasSurplusThreads));
        bool unexplained = false;
        for (const auto& [key, explanation] : results_) {
            const int matrix = key;
            const Trials wrong =
                those(clean, [&](const Trial& trial) { return !fitIn(trial, matrix); });
            if (wrong.empty() || (explanation && !explanation->forms.empty())) continue;
            const std::optional<Mistake> mistake = mistakeInValues(wrong, matrix);
            if (mistake) name(*mistake);
            unexplained = unexplained || !mistake;
        }
        if (!unexplained || !isSound(small_)) return;
        if (const auto mistake = ignoredInput(small_, probe_)) name(*mistake);
    }

    Verdict& verdict_;
    const Trial& own_;
    const Trial& small_;
    const Probe& probe_;
    std::uint64_t seed_;
    std::vector<Form> forms_;
    Trials all_, sound_;                                 // each starts with the trial on show
    std::map<int, std::optional<Explanation>> results_;  // for each result that is ever wrong
    bool callsAreWrong_ = false;
};

void countWrongCells(const Matrix& matrix, std::vector<std::string>& evidence) {
    std::int64_t unwritten = 0;
    std::int64_t wrong = 0;
    std::int64_t notFinite = 0;
    for (std::size_t cell = 0; cell < matrix.expected.size(); ++cell) {
        if (matrix.isRight(cell)) continue;
        ++(!matrix.isWritten(cell)                ? unwritten
           : std::isfinite(matrix.obtained[cell]) ? wrong
                                                  : notFinite);
    }
    std::string counts;
    for (const auto& [count, what] :
         {std::pair(wrong, "wrong"), std::pair(unwritten, "never written"),
          std::pair(notFinite, "infinite or NaN")})
        if (count > 0)
            counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", withCommas(count), what);
    if (!counts.empty())
        evidence.push_back(fmt::format("Of the {} cells of `{}`: {}.",
                                       withCommas(std::ssize(matrix.expected)), matrix.name,
                                       counts));
}

}  // namespace

void addOnce(std::vector<Mistake>& mistakes, const Mistake& mistake) {
    if (std::ranges::count(mistakes, mistake.id, &Mistake::id) == 0) mistakes.push_back(mistake);
}

void diagnose(Verdict& verdict, const Probe& probe, std::uint64_t seed) {
    Diagnosis(verdict, probe, seed).run();
    const Trial& shown = verdict.trials[verdict.shown];
    if (!shown.returned()) return;
    for (const Matrix& matrix : shown.matrices) countWrongCells(matrix, verdict.evidence);
}

}  // namespace lab::check
