#include "check/explanations.hpp"

#include <algorithm>
#include <utility>

#include "check/region.hpp"

namespace lab::check {
namespace {

constexpr int kConvincingCells = 6;
constexpr std::size_t kTrialsToTrace = 3;

// The first few in which the result is wrong.
Trials toTrace(const Trials& trials, int result) {
    Trials wrong = those(trials, [&](const Trial& trial) {
        return !trial.matrices[result].isRight() && !trial.isSingleCell();
    });
    wrong.resize(std::min(wrong.size(), kTrialsToTrace));
    return wrong;
}

}  // namespace

Explanations::Explanations(const std::vector<Trial>& trials, Inquiry& inquiry)
    : own_(trials.front()),
      small_(trials[trials.size() > 1 ? 1 : 0]),
      sound_(those(addressesOf(trials), isSound)),
      inquiry_(inquiry),
      forms_(formsOf(trials)),
      chosen_(own_.matrices.size()) {
    for (int result = 0; result < std::ssize(chosen_); ++result) {
        const auto isWrong = [&](const Trial& trial) { return !trial.matrices[result].isRight(); };
        if (those(sound_, isWrong).empty() || !own_.matrices[result].hasOneAnswer) continue;
        const std::optional<Explanation> found = fromValues(result);
        chosen_[result] = found && !found->forms.empty() ? found->forms : fromReads(result);
        refine(chosen_[result], result);
    }
    // One cause for two results is likelier than two causes.
    for (int result = 0; result < std::ssize(chosen_); ++result)
        for (const Forms& rival : chosen_)
            if (!rival.empty() && servesFor(rival, result)) chosen_[result] = rival;
}

// Looks for forms that hold at every size; failing that, wherever surplus threads do not scribble
// over the result; failing that, at the lab's own size or the small one.
std::optional<Explanation> Explanations::fromValues(int result) const {
    const auto saysSomething = [&](const Trial& trial) {
        return !trial.matrices[result].isBlank();
    };
    if (those(sound_, saysSomething).empty()) return std::nullopt;
    if (auto found = search(sound_, result)) return found;
    const Trials guarded = those(sound_, [](const Trial& trial) {
        return !trial.found(Kind::outOfBounds, Reason::surplusThreads);
    });
    if (guarded.size() < sound_.size() && guarded.size() > 1)
        if (auto found = search(guarded, result)) return found;

    // At a single size, many things could cut the writing short at the same place.
    std::optional<Explanation> found = search(those({&own_}, isSound), result);
    if (found && found->fit.explained == 0 && Region(own_.matrices[result]).isCutShort())
        found->forms.clear();
    if (found) return found;

    // Rounding can swamp a mistake at large sizes.
    found = search(those({&small_}, isSound), result);
    return found && found->fit.explained >= kConvincingCells ? found : std::nullopt;
}

// Values alone can fit by chance, above all where few cells are written or many come from outside
// an array. So the trace has to agree too.
std::optional<Explanation> Explanations::search(const Trials& trials, int result,
                                                const Forms& given) const {
    const Trials wrong = toTrace(trials, result);
    const auto traceAgrees = [&](const Forms& forms) {
        if (isMislaunched(result) && !inquiry_.sampleOf(own_, result).readsAsUsual(forms))
            return false;
        return std::ranges::all_of(wrong, [&](const Trial* trial) {
            const bool guessesAnIndex = std::ranges::count(forms, -1, &Form::known) > 0;
            const Region region(trial->matrices[result]);
            if (guessesAnIndex && (region.written == 0 || !region.isCutShort()) &&
                fitOf(*trial, result, forms).value_or(Fit()).gaps > 0)
                return false;
            return inquiry_.sampleOf(*trial, result).bearsOut(forms);
        });
    };
    const auto wentThere = [&](const Trial& trial, const Place& stray) {
        return inquiry_.flowOf(trial).mayHaveStrayedTo(stray);
    };
    return explain(trials, result, forms_, given, {wentThere, traceAgrees});
}

// A fixed number can look like any mistake at one size that is not the lab's own, but not at
// several.
Forms Explanations::fromReads(int result) const {
    if (!isSound(own_) || isMislaunched(result)) return {};
    const Trials wrong = own_.matrices[result].isRight() ? toTrace(sound_, result) : Trials{&own_};
    if (wrong.empty() || (wrong.front() != &own_ && wrong.size() == 1)) return {};
    const Forms forms = formsInReads(inquiry_.sampleOf(*wrong.front(), result), forms_);
    const auto agrees = [&](const Trial* trial) {
        return inquiry_.sampleOf(*trial, result).bearsOut(forms);
    };
    if (forms.empty() || !std::ranges::all_of(wrong, agrees)) return {};
    const std::optional<Explanation> fuller = search(wrong, result, forms);
    return fuller ? fuller->forms : forms;
}

// On the lab's square, several formulas give the same stride. The small case tells them apart.
void Explanations::refine(Forms& forms, int result) const {
    const auto score = [&] {
        const Agreement agreement = inquiry_.sampleOf(small_, result).compare(forms);
        return std::pair(agreement.fitting.size(), agreement.isWhole);
    };
    for (const Form*& form : forms) {
        if (!form->distort || !isSound(small_)) continue;
        for (const Form& twin : forms_) {
            if (twin.matrices != form->matrices || twin.stridesAtOwnSize != form->stridesAtOwnSize)
                continue;
            const auto before = score();
            const Form* former = std::exchange(form, &twin);
            if (score() <= before) form = former;
        }
    }
}

Mistake Explanations::mistakeOf(const Form& form, int result) const {
    const bool isConfirmed =
        isSound(small_) && fitIn(small_, result).value_or(Fit()).explained >= kConvincingCells;
    return isConfirmed || form.outline.empty() ? form.mistake
                                               : Mistake{form.mistake.id, form.outline};
}

bool Explanations::isMislaunched(int result) const {
    const auto [entry, isNew] = mislaunched_.try_emplace(result);
    if (isNew)
        entry->second = check::isMislaunched(inquiry_.sampleOf(own_, result),
                                             inquiry_.sampleOf(small_, result));
    return entry->second;
}

bool Explanations::servesFor(const Forms& forms, int result) const {
    const auto holds = [&](const Trial* trial) {
        const std::optional<Fit> fit = fitOf(*trial, result, forms);
        return fit && fit->gaps == 0 && fit->guessed == 0;
    };
    return forms.size() == chosen_[result].size() && forms != chosen_[result] &&
           std::ranges::all_of(sound_, holds);
}

}  // namespace lab::check
