#include "check/inquiry.hpp"

#include <algorithm>

namespace lab::check {
namespace {

constexpr double kAccessesThatFit = 160'000;  // a little under the room that a trace has
constexpr double kMostBlocks = 1000;

// None if all of them fit. The last launches come first, since they leave the results.
std::vector<BlockName> blocksToRecord(const Trial& trial) {
    const auto accessesOf = [](const Launch& launch) {
        return launch.loads() + launch.globalStores;
    };
    const double share = kAccessesThatFit / (accessesOf(trial.traffic()) + 1);
    std::vector<BlockName> chosen;
    double room = kAccessesThatFit;
    for (std::size_t number = trial.launches.size(); share < 1 && number-- > 0;) {
        const auto& [x, y, z] = trial.launches[number].grid;
        const double blocks = std::max(1.0 * x * y * z, 1.0);
        const int count = static_cast<int>(std::clamp(blocks * share, 1.0, kMostBlocks));
        room -= accessesOf(trial.launches[number]) * count / blocks;
        if (!chosen.empty() && (room < 0 || static_cast<double>(chosen.size()) > kMostBlocks))
            break;
        for (int step = 0; step < count; ++step)
            chosen.push_back({number, static_cast<std::uint64_t>(step * blocks / count)});
    }
    return chosen;
}

}  // namespace

const Trial& Inquiry::tryCase(const Definition& exercise, const Case& parameters) {
    const auto [entry, isNew] = trials_.try_emplace(parameters);
    Trial& trial = entry->second;
    if (!isNew) return trial;
    trial = makeTrial(exercise, parameters, runner_.seed);
    runner_.run(trial);
    judgeTrial_(trial);
    return trial;
}

// An exercise that copies its data works on buffers of its own, and its calls are its trace.
const Flow& Inquiry::flowOf(const Trial& trial) {
    const auto [entry, isNew] = flows_.try_emplace(&trial);
    if (isNew && !runner_.onGpu && trial.returned() && trial.exercise->runs != Runs::ThroughDevice)
        entry->second = Flow(trial, runner_.trace(trial, blocksToRecord(trial)));
    return entry->second;
}

Flow Inquiry::flowOf(const Trial& trial, BlockName block) const {
    return {trial, runner_.trace(trial, {block})};
}

const Sample& Inquiry::sampleOf(const Trial& trial, int result) {
    const std::pair key(&trial, result);
    if (const auto known = samples_.find(key); known != samples_.end()) return known->second;
    return samples_.try_emplace(key, trial, flowOf(trial), result).first->second;
}

}  // namespace lab::check
