#include "check/writers.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace lab::check {

Writers::Writers(const Flow& flow, int result, std::size_t cells) : cells(cells) {
    const std::vector<Write>& all = flow.writesTo(result);
    if (all.empty()) return;
    lastLaunch = flow.launchOf(all.back());
    std::unordered_map<std::uint64_t, std::size_t> ofThread;
    std::unordered_map<std::int64_t, int> inLastLaunch;
    std::unordered_set<std::int64_t> places;
    std::set<const Trace::Launch*> launches, inside;
    for (const Write& write : all) {
        const Trace::Launch* launch = flow.launchOf(write);
        if (launches.insert(launch).second && launch != nullptr) {
            threadsLaunched += launch->threads();
            leastJob += launch->leastJob();
        }
        if (places.insert(write.cell).second && !write.isOutside) ++cellsWritten;
        if (!write.isOutside) inside.insert(launch);
        if (launch == lastLaunch) ++inLastLaunch[write.cell];
        outside += write.isOutside ? 1 : 0;
        mostOfAThread = std::max(mostOfAThread, ++ofThread[write.thread]);
    }
    hasStrayLaunch = inside.size() < launches.size();
    writes = all.size();
    placesWritten = places.size();
    threads = ofThread.size();
    lastLaunchRepeats =
        std::ranges::all_of(inLastLaunch, [](auto entry) { return entry.second > 1; });
}

}  // namespace lab::check
