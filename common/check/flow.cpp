#include "check/flow.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace lab::check {
namespace {

constexpr std::size_t kCopyReach = 32;  // how many reads back a copy's original may lie

std::uint64_t threadOf(const Event& event) {
    return std::uint64_t{event.launch} << 48U | std::uint64_t{event.block} << 16U | event.thread;
}

std::uint64_t addressOf(const Event& event) {
    return std::uint64_t{event.subject} << 32U | static_cast<std::uint32_t>(event.cell);
}

}  // namespace

double Trace::Launch::threads() const {
    return 1.0 * grid[0] * grid[1] * grid[2] * block[0] * block[1] * block[2];
}

double Trace::Launch::leastJob() const {
    double job = 1;
    for (std::size_t axis = 0; axis < grid.size(); ++axis)
        job *= (grid[axis] - 1.0) * block[axis] + 1;
    return job;
}

Flow::Flow(const Trial& trial, Trace trace) : trace_(std::move(trace)) {
    matrixOf_.assign(trace_.buffers.size(), -1);
    for (int index = 0; index < std::ssize(trial.matrices); ++index) {
        const Matrix& matrix = trial.matrices[index];
        roles_.push_back(matrix.role);
        const auto buffer = std::ranges::find_if(trace_.buffers, [&](const Trace::Buffer& each) {
            return each.name == matrix.name && each.size == matrix.size() && !each.isShared;
        });
        if (buffer != trace_.buffers.end()) matrixOf_[buffer - trace_.buffers.begin()] = index;
        for (std::int64_t cell = 0; cell < std::ssize(matrix.initial); ++cell)
            inputsByValue_.emplace(matrix.initial[cell], Place{index, cell});
    }
    inputsByValue_.erase(0);
    link();
}

void Flow::link() {
    std::unordered_map<std::uint64_t, std::uint32_t> threadNumbers, lastWriters;
    links_.resize(trace_.events.size());
    for (std::uint32_t index = 0; index < trace_.events.size(); ++index) {
        const Event& event = trace_.events[index];
        usesShuffles_ = usesShuffles_ || event.deed == sim::Deed::warpCall;
        if (!event.reads() && !event.writes()) continue;
        if (event.is(Event::kOutside)) strays_.insert({matrixOf_[event.subject], event.cell});
        const std::uint32_t thread =
            threadNumbers.try_emplace(threadOf(event), threadNumbers.size()).first->second;
        threads_.resize(threadNumbers.size());
        if (event.reads()) {
            threads_[thread].reads.push_back(index);
            const auto writer = lastWriters.find(addressOf(event));
            // Adding 0 to an unwritten cell leaves it looking unwritten.
            if (writer != lastWriters.end() &&
                (!event.is(Event::kUnwritten) || links_[writer->second].thread == thread)) {
                links_[index].writer = writer->second;
                links_[writer->second].wasRead = true;
            }
        }
        if (!event.writes()) continue;
        linkWrite(index, thread);
        lastWriters[addressOf(event)] = index;
    }

    std::set<std::pair<std::uint64_t, std::uint64_t>> seen;
    for (std::size_t index = trace_.events.size(); index-- > 0;) {
        const Event& event = trace_.events[index];
        if (event.writes() && matrixOf_[event.subject] >= 0 &&
            seen.emplace(threadOf(event), addressOf(event)).second)
            writes_[matrixOf_[event.subject]].push_back(
                {event.cell, index, threadOf(event), event.is(Event::kOutside),
                 links_[index].wasRead && lastWriters[addressOf(event)] != index});
    }
    for (auto& [matrix, writes] : writes_) std::ranges::reverse(writes);
}

// A thread that fills a tile is in the middle of its own sum, so those writes must not end it. They
// are known by their values: a zero, or one that it has just read.
void Flow::linkWrite(std::uint32_t index, std::uint32_t thread) {
    const Event& write = trace_.events[index];
    auto& [reads, firstUnspent] = threads_[thread];
    Link& link = links_[index];
    link.thread = thread;
    if (matrixOf_[write.subject] < 0 && write.deed == sim::Deed::write) {
        for (std::size_t back = 1; back <= std::min(kCopyReach, reads.size()); ++back) {
            const std::uint32_t read = reads[reads.size() - back];
            const Event& original = trace_.events[read];
            const bool wasStray = back == 1 && original.is(Event::kOutside);
            if (wasStray ? links_[read].isPassedOn
                         : original.value != write.value || write.value == 0)
                continue;
            link.copyOf = read;
            links_[read].isPassedOn = true;
            return;
        }
        if (write.value == 0) return;
    }
    link.begin = std::exchange(firstUnspent, reads.size());
    link.end = reads.size();
}

const Trace::Launch* Flow::launchOf(const Write& write) const {
    const std::uint16_t launch = eventOf(write).launch;
    return launch == Event::kHost ? nullptr : &trace_.launches[launch];
}

std::optional<std::string> Flow::nameIn(const Trace::Launch* launch, int matrix) const {
    if (launch == nullptr) return std::nullopt;
    for (const auto& [buffer, name] : launch->parameters)
        if (matrixOf_[buffer] == matrix && !name.empty()) return name;
    return std::nullopt;
}

const std::vector<Write>& Flow::writesTo(int matrix) const {
    static const std::vector<Write> kNoWrites;
    const auto found = writes_.find(matrix);
    return found != writes_.end() ? found->second : kNoWrites;
}

// Inputs are random, so a value that was copied, as into constant memory, says where it is from.
std::optional<Place> Flow::originOf(const Event& read) const {
    if (const int matrix = matrixOf_[read.subject]; matrix >= 0)
        return roles_[matrix] != Role::Output ? std::optional(Place{matrix, read.cell})
                                              : std::nullopt;
    const auto found = inputsByValue_.find(static_cast<float>(read.value));
    const bool isCopy = found != inputsByValue_.end() && found->first == read.value;
    return isCopy ? std::optional(found->second) : std::nullopt;
}

// Returns false if a part of the way is not in the trace.
bool Flow::gather(std::size_t write, bool all, std::vector<Place>& found) const {
    std::vector<std::size_t> pending = {write};
    std::unordered_set<std::size_t> seen;
    std::unordered_map<std::uint32_t, std::uint32_t> followedUpTo;  // for each thread
    const auto follow = [&](std::uint32_t read) {
        if (const std::uint32_t writer = links_[read].writer; writer != kNone) {
            if (seen.insert(writer).second) pending.push_back(writer);
        } else if (const std::optional<Place> origin = originOf(trace_.events[read])) {
            found.push_back(*origin);
        }
    };
    while (!pending.empty()) {
        const Link& link = links_[pending.back()];
        if (trace_.events[pending.back()].is(Event::kAlone)) return false;
        pending.pop_back();
        if (link.copyOf != kNone) follow(link.copyOf);
        std::uint32_t& done = followedUpTo[link.thread];
        for (std::uint32_t next = all ? done : link.begin; next < link.end; ++next) {
            const std::uint32_t read = threads_[link.thread].reads[next];
            if (all || !links_[read].isPassedOn) follow(read);
        }
        done = std::max(done, link.end);
    }
    return true;
}

std::optional<std::vector<Place>> Flow::sourcesOf(const Write& write) const {
    std::vector<Place> found;
    if (usesShuffles_ || !gather(write.event, false, found)) return std::nullopt;
    return distinct(found);
}

bool Flow::buildsOnOthers(const Write& write) const {
    const Link& link = links_[write.event];
    const std::span<const std::uint32_t> reads(threads_[link.thread].reads);
    return std::ranges::any_of(reads.first(link.end), [&](std::uint32_t read) {
        return links_[read].writer != kNone && links_[links_[read].writer].thread != link.thread;
    });
}

std::vector<Place> Flow::allSourcesOf(const Write& write) const {
    std::vector<Place> found;
    gather(write.event, true, found);
    return found;
}

}  // namespace lab::check
