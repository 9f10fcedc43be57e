// What follows from which threads wrote where: too many of them worked, or several did one job.
#include <algorithm>
#include <ranges>

#include "check/diagnose.hpp"
#include "check/region.hpp"

namespace lab::check {
namespace {

Mistake missingGuard() { return {"missing-guard", std::string(adviceFor(Reason::surplusThreads))}; }

// There are more threads than cells, not one of them is stopped, and some write outside.
bool hasNoGuard(const Sample& sample) {
    const Flow& flow = sample.flow();
    const std::vector<Write>& writes = flow.writesTo(sample.result());
    std::set<std::uint64_t> threads;
    std::set<const Trace::Launch*> launches;
    std::set<std::int64_t> places;
    for (const Write& write : writes) {
        threads.insert(write.thread);
        launches.insert(flow.launchOf(write));
        places.insert(write.cell);
    }
    double launched = 0;
    for (const Trace::Launch* launch : launches)
        launched += launch != nullptr ? launch->threads() : 0;
    return launched > 1 && static_cast<double>(threads.size()) == launched &&
           places.size() > sample.trial().matrices[sample.result()].size();
}

// Every cell is made as it should be, and the threads that write outside make none of them.
bool hasSurplusWriters(const Sample& sample, const Forms& forms) {
    const std::vector<Write>& writes = sample.flow().writesTo(sample.result());
    const Matrix& result = sample.trial().matrices[sample.result()];
    std::set<std::uint64_t> outside;
    std::set<Place> foretold;
    if (!forms.empty()) {
        const auto goOn = [](const Store&) { return true; };
        for (const Place& stray :
             Model::compute(sample.trial(), forms, sample.result(), goOn).strays)
            foretold.insert(stray);
    }
    for (const Write& write : writes)
        if (write.isOutside && !foretold.contains({sample.result(), write.cell}))
            outside.insert(write.thread);
    std::set<std::int64_t> byOthers;
    for (const Write& write : writes)
        if (!outside.contains(write.thread)) byOthers.insert(write.cell);
    return !outside.empty() && byOthers.size() == result.size() && sample.compare(forms).isWhole;
}

// That wrote to the result, or null.
const Trace::Launch* lastLaunch(const Sample& sample) {
    const std::vector<Write>& writes = sample.flow().writesTo(sample.result());
    return writes.empty() ? nullptr : sample.flow().launchOf(writes.back());
}

// The launch in which threads do the very same work, because the kernel ignores an index.
const Trace::Launch* repeatingLaunch(const Sample& sample) {
    const std::vector<Write>& writes = sample.flow().writesTo(sample.result());
    const Trace::Launch* launch = lastLaunch(sample);
    if (launch == nullptr || !launch->ignoresAnIndex) return nullptr;
    std::map<std::int64_t, int> writers;
    for (const Write& write : writes)
        if (sample.flow().launchOf(write) == launch) ++writers[write.cell];
    return std::ranges::count(writers | std::views::values, 1) == 0 ? launch : nullptr;
}

}  // namespace

bool isMislaunched(const Sample& own, const Sample& small) {
    const auto hasRemark = [](const Sample& sample) {
        const Trace::Launch* launch = lastLaunch(sample);
        return launch != nullptr && !launch->indexRemark.empty();
    };
    return repeatingLaunch(own) != nullptr || (hasRemark(own) && hasRemark(small));
}

Suspects suspectsInWriters(const Sample& sample, const Forms& forms) {
    Suspects suspects;
    if (!sample.flow().trace().hasAllWrites) return suspects;
    const Matrix& result = sample.trial().matrices[sample.result()];
    if (hasNoGuard(sample) || hasSurplusWriters(sample, forms))
        suspects.push_back({Stage::threads, missingGuard(), true});

    const Trace::Launch* launch = repeatingLaunch(sample);
    if (launch == nullptr) return suspects;
    if (Region(result).written < result.size())
        suspects.push_back({Stage::shape,
                            Mistake{"grid-mismatch",
                                    "The launch does not match the indexing, so some threads "
                                    "repeat the work of others. " +
                                        launch->indexRemark},
                            true});
    else if (sample.trial().found(Kind::race, Reason::sharedUpdate))
        suspects.push_back({Stage::shape,
                            Mistake{"shared-cell",
                                    "Several threads update each cell, so the update is repeated "
                                    "or lost. " +
                                        launch->indexRemark},
                            true});
    return suspects;
}

}  // namespace lab::check
