#include "check/baseline.hpp"

#include <algorithm>

#include "check/region.hpp"

namespace lab::check {
namespace {

// With a single cell, a size that is off by one leaves none at all, so that case says least.
Trials failedOf(const std::vector<Trial>& trials) {
    const Trials failed = those(addressesOf(trials), std::not_fn(&Trial::passed));
    const Trials larger = those(failed, std::not_fn(&Trial::isSingleCell));
    return larger.empty() ? failed : larger;
}

}  // namespace

// The values tell where all that is wrong at the lab's own size is understood, and else the trace.
Baseline::Baseline(const std::vector<Trial>& trials, const Explanations& explained,
                   Inquiry& inquiry)
    : own_(trials.front()),
      explained_(explained),
      inquiry_(inquiry),
      heard_(those({&own_}, std::not_fn(&Trial::passed))) {
    if (isAccountedFor(own_)) {
        const Works works = [&](const Trial& trial) {
            return isAccountedFor(trial) || lacksOnlyAGuard(trial);
        };
        mistake_ = mistakeInSizes(trials, works, inquiry);
        if (!mistake_) heard_ = failedOf(trials);
    } else if (const Parts parts = rightParts(own_); !parts.empty()) {
        const Works works = [&](const Trial& trial) { return keeps(parts, trial); };
        mistake_ = mistakeInSizes(trials, works, inquiry);
        if (!mistake_) heard_ = those(failedOf(trials), works);
    } else if (trials.size() > 1) {
        mistake_ = sizesIgnored(own_, trials[1], inquiry);
    }
}

bool Baseline::isAccountedFor(const Trial& trial) const {
    if (trial.passed()) return true;
    if (!isSound(trial)) return false;
    bool strays = false, overlaps = false;
    for (const int result : trial.results()) {
        const std::optional<Fit> fit = explained_.fitIn(trial, result);
        if (!trial.matrices[result].isRight() && (!fit || fit->gaps > 0)) return false;
        strays = strays || (fit && fit->strays);
        overlaps = overlaps || (fit && fit->overlaps);
    }
    return std::ranges::all_of(trial.findings, [&](const Finding& finding) {
        return !finding.isError || (finding.kind == Kind::outOfBounds && strays) ||
               (finding.kind == Kind::race && overlaps) || own_.found(finding.kind, finding.reason);
    });
}

// Surplus threads spoil other cells at each size, so there the values cannot tell.
bool Baseline::lacksOnlyAGuard(const Trial& trial) const {
    const auto hasEveryCellRightOnce = [&](int result) {
        const Sample& sample = inquiry_.sampleOf(trial, result);
        return !sample.isEmpty() && sample.writers().outside > 0 && !sample.writers().leaveGaps() &&
               !sample.writers().hasStrayLaunch &&
               sample.compare(explained_.formsFor(result)).isWhole;
    };
    return isSound(trial) && trial.found(Kind::outOfBounds) &&
           std::ranges::all_of(trial.results(), hasEveryCellRightOnce);
}

// More is asked at the lab's own size, so that no part is right there by chance.
Baseline::Parts Baseline::rightParts(const Trial& trial) const {
    const bool isStrict = trial.isOwnSize();
    Parts parts;
    for (const int result : trial.results()) {
        const Sample& sample = inquiry_.sampleOf(trial, result);
        if (sample.isEmpty() || (isStrict && !Region(trial.matrices[result]).isCutShort()))
            continue;
        const Agreement agreement = sample.compare(explained_.formsFor(result));
        for (const int input : isStrict ? agreement.exact : agreement.fitting)
            parts.emplace(result, input);
        if (!sample.writers().leaveGaps() && !(isStrict && sample.writers().crowdTogether()))
            parts.emplace(result, std::nullopt);
    }
    return parts;
}

// What the trace cannot show counts as kept.
bool Baseline::keeps(const Parts& parts, const Trial& trial) const {
    const auto isUnknown = [&](int result) { return inquiry_.sampleOf(trial, result).isEmpty(); };
    return trial.passed() || !isSound(trial) || std::ranges::any_of(trial.results(), isUnknown) ||
           std::ranges::includes(rightParts(trial), parts);
}

}  // namespace lab::check
