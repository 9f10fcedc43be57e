#include "checks/profiler.hpp"

#include <algorithm>
#include <cstdio>

#include "checks/tracer.hpp"
#include "runtime/core.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

constexpr std::size_t kSectorBytes = 32;
constexpr std::size_t kBanks = 32;
constexpr std::size_t kBankBytes = 4;
constexpr std::size_t kWidestAccess = 16;
constexpr std::size_t kLongestTrail = 1 << 16;
constexpr std::size_t kLargestFootprint = 1 << 18;

Operation operationOf(const Buffer& buffer, const Access& access) {
    if (buffer.space == Space::constant) return Operation::constantLoad;
    if (buffer.space == Space::shared) {
        return access.isWrite ? Operation::sharedStore : Operation::sharedLoad;
    }
    return access.isWrite ? Operation::globalStore : Operation::globalLoad;
}

// The different sectors, or words, that a request touches.
class Units {
public:
    void add(const std::byte* address, std::size_t bytes, std::size_t unitBytes) {
        const auto start = reinterpret_cast<std::uintptr_t>(address);
        for (std::uintptr_t unit = start / unitBytes; unit * unitBytes < start + bytes; ++unit) {
            const bool isNew = unit > highest_ || std::ranges::find(all(), unit) == all().end();
            if (isNew) units_[count_++] = unit;
            highest_ = std::max(highest_, unit);
        }
    }

    std::span<const std::uintptr_t> all() const { return {units_.data(), count_}; }

private:
    std::array<std::uintptr_t, kWarpSize*(kWidestAccess / kBankBytes + 1)> units_;
    std::size_t count_ = 0;
    std::uintptr_t highest_ = 0;
};

// A bank serves one word a pass. Passes beyond those that so many words need anyway are conflicts.
std::uint64_t conflictsOf(const Units& words) {
    std::array<unsigned, kBanks> perBank{};
    for (const std::uintptr_t word : words.all()) ++perBank[word % kBanks];
    return std::ranges::max(perBank) - (words.all().size() + kBanks - 1) / kBanks;
}

uint3 clamped(uint3 index, dim3 sizes) {
    return {std::min(index.x, sizes.x - 1), std::min(index.y, sizes.y - 1),
            std::min(index.z, sizes.z - 1)};
}

}  // namespace

void Requests::operator+=(const Requests& other) {
    accesses += other.accesses;
    requests += other.requests;
    sectors += other.sectors;
    conflicts += other.conflicts;
}

void Usage::operator+=(const Usage& other) {
    for (std::size_t operation = 0; operation < size(); ++operation) {
        (*this)[operation] += other[operation];
    }
}

std::map<std::pair<std::string, int>, Usage> KernelProfile::byLine() const {
    std::map<std::pair<std::string, int>, Usage> lines;
    for (const auto& [site, usage] : bySite) {
        const SourceLine place = lineOf(site);
        lines[{place.file, place.line}] += usage;
    }
    return lines;
}

Usage KernelProfile::total() const {
    Usage sum{};
    for (const auto& [site, usage] : bySite) sum += usage;
    return sum;
}

Profiler::Profiler() {
    auto& [block, thread] = wanted_;
    std::sscanf(the<Settings>().follow.c_str(), "%u,%u,%u,%u,%u,%u", &block.x, &block.y, &block.z,
                &thread.x, &thread.y, &thread.z);
}

// Launches of a kernel from one line are counted together.
void Profiler::startLaunch(const LaunchRecord& launch) {
    const auto known = std::ranges::find_if(kernels_, [&](const KernelProfile& profile) {
        const LaunchRecord& first = profile.firstLaunch;
        return first.kernel == launch.kernel && first.line == launch.line &&
               first.file == launch.file;
    });
    kernel_ = known != kernels_.end() ? &*known : &kernels_.emplace_back();
    if (kernel_->launches++ > 0) return;
    kernel_->firstLaunch = launch;
    kernel_->followed = {clamped(wanted_.block, launch.grid),
                         clamped(wanted_.thread, launch.block)};
    footprints_.clear();
}

void Profiler::enterThread(unsigned thread) {
    thread_ = thread;
    const auto& [block, index] = kernel_->followed;
    const unsigned followed = (index.z * blockDim.y + index.y) * blockDim.x + index.x;
    inFollowedWarp_ = kernel_->launches == 1 && blockIdx.x == block.x && blockIdx.y == block.y &&
                      blockIdx.z == block.z && thread / kWarpSize == followed / kWarpSize;
    isFollowed_ = thread == followed;
}

void Profiler::finishThread() {
    ++kernel_->threads;
    if (!std::exchange(touchedMemory_[thread_], false)) ++kernel_->idleThreads;
}

void Profiler::step(const void* site, const std::byte* topOfStack, const void* frame) {
    const SimulatorScope scope;
    std::vector<Step>& trail = trails_[thread_ % kWarpSize];
    if (trail.size() >= kLongestTrail)
        core->block.yield();  // the others catch up, and all are replayed
    const auto depth =
        static_cast<std::uint32_t>(topOfStack - static_cast<const std::byte*>(frame));
    trail.push_back({site, nullptr, depth, 0, {}});
}

void Profiler::record(const Buffer& buffer, const Access& access) {
    const SimulatorScope scope;
    touchedMemory_[thread_] = true;
    if (inFollowedWarp_) follow(buffer, access);
    // An access comes before any basic block in the replay, as if it were infinitely deep.
    for (std::size_t done = 0; done < access.bytes; done += kWidestAccess) {
        const auto bytes = static_cast<std::uint16_t>(std::min(access.bytes - done, kWidestAccess));
        trails_[thread_ % kWarpSize].push_back(
            {access.site, access.address + done, UINT32_MAX, bytes, operationOf(buffer, access)});
    }
}

void Profiler::mark(unsigned thread, const void* site, std::size_t event) {
    trails_[thread % kWarpSize].push_back(
        {site, nullptr, UINT32_MAX, 0, {}, static_cast<std::uint32_t>(event)});
}

void Profiler::follow(const Buffer& buffer, const Access& access) {
    const std::size_t width = elementBytes(buffer);
    Footprint*& footprint = footprints_[&buffer];
    if (footprint == nullptr) {
        footprint = &kernel_->footprints.emplace_back();
        footprint->name = buffer.parameter != nullptr ? buffer.parameter : buffer.name;
        footprint->isShared = buffer.space == Space::shared;
        footprint->size = buffer.bytes / width;
    }
    auto& byWarp = access.isWrite ? footprint->warpWrites : footprint->warpReads;
    auto& byThread = access.isWrite ? footprint->threadWrites : footprint->threadReads;
    const auto offset = static_cast<std::size_t>(buffer.offsetOf(access.address));
    for (std::size_t element = offset / width; element * width < offset + access.bytes; ++element) {
        if (byWarp.size() < kLargestFootprint) byWarp.insert(element);
        if (isFollowed_ && byThread.size() < kLargestFootprint) byThread.insert(element);
    }
}

// Lanes that are deepest in calls, then earliest in the code, go first. So those that took a branch
// or stayed in a loop catch up with the rest, and the warp joins again where a GPU's does.
void Profiler::replayWarp() {
    std::vector<std::span<const Step>> lanes;
    for (const std::vector<Step>& trail : trails_) {
        if (!trail.empty()) lanes.emplace_back(trail);
    }
    const auto goesBefore = [](std::span<const Step> left, std::span<const Step> right) {
        return left[0].depth != right[0].depth ? left[0].depth > right[0].depth
                                               : left[0].site < right[0].site;
    };
    std::array<const Step*, kWarpSize> together{};
    while (!lanes.empty()) {
        const std::span<const Step> leader = *std::ranges::min_element(lanes, goesBefore);
        std::size_t active = 0;
        for (std::span<const Step>& lane : lanes) {
            if (goesBefore(leader, lane)) continue;
            together[active++] = lane.data();
            lane = lane.subspan(1);
        }
        if (leader[0].bytes != 0) count({together.data(), active});
        if (leader[0].event != kNoEvent) {
            tracer->startTurn();
            for (const Step* lane : std::span(together.data(), active))
                if (lane->event != kNoEvent) tracer->setTurn(lane->event);
        }
        std::erase_if(lanes, [](std::span<const Step> lane) { return lane.empty(); });
    }
    for (std::vector<Step>& trail : trails_) trail.clear();
}

void Profiler::count(std::span<const Step* const> request) {
    const Operation operation = request[0]->operation;
    Requests& counts = kernel_->bySite[request[0]->site][operation];
    counts.accesses += request.size();
    ++counts.requests;

    Units units;
    if (operation == Operation::sharedLoad || operation == Operation::sharedStore) {
        for (const Step* lane : request) units.add(lane->address, lane->bytes, kBankBytes);
        counts.conflicts += conflictsOf(units);
    } else {
        for (const Step* lane : request) units.add(lane->address, lane->bytes, kSectorBytes);
        counts.sectors += units.all().size();
    }
}

}  // namespace sim
