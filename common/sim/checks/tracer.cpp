#include "checks/tracer.hpp"

#include <cmath>
#include <sstream>

#include "checks/profiler.hpp"
#include "runtime/arena.hpp"

namespace sim {
namespace {

constexpr std::size_t kMostLaunches = 1000;
constexpr std::size_t kLongestList = 0xFFFE;  // of buffers, sites or variables
constexpr std::size_t kMostCellsOfAnAccess = 4096;
constexpr std::size_t kLargestContents = 1 << 16;
constexpr std::size_t kAllContents = 1 << 19;

template <typename Number>
double readNumber(const volatile void* address) {
    Number number{};
    std::memcpy(&number, const_cast<const void*>(address), sizeof number);
    return static_cast<double>(number);
}

template <typename Signed>
double readInteger(const volatile void* address, bool isSigned) {
    return isSigned ? readNumber<Signed>(address)
                    : readNumber<std::make_unsigned_t<Signed>>(address);
}

// The place of `key` in a list, to which `entry` is added if it is new.
template <typename Numbers, typename Key, typename List, typename Entry>
std::uint16_t placeIn(List& list, Numbers& numbers, const Key& key, const Entry& entry) {
    if (const auto known = numbers.find(key); known != numbers.end()) return known->second;
    if (list.size() < kLongestList) list.push_back(entry());
    return numbers[key] = static_cast<std::uint16_t>(list.size() - 1);
}

}  // namespace

double numberAt(const volatile void* address, Element type) {
    const std::string_view name = type.name;
    if (name == "float") return readNumber<float>(address);
    if (name == "double") return readNumber<double>(address);
    if (name == "element") return NAN;
    const bool isSigned = name == "int" || name == "char";
    switch (type.bytes) {
        case 1: return readInteger<signed char>(address, isSigned);
        case 2: return readInteger<short>(address, isSigned);
        case 4: return readInteger<int>(address, isSigned);
        case 8: return readInteger<long long>(address, isSigned);
        default: return NAN;
    }
}

Tracer::Tracer() : roomForContents_(kAllContents) {
    const std::size_t events = the<Settings>().traceEvents;
    room_ = {events - events / 4, events / 4};
    std::istringstream list(the<Settings>().traceBlocks);
    std::uint64_t launch = 0;
    std::uint64_t block = 0;
    for (char colon = 0; list >> launch >> colon >> block;) chosen_.emplace(launch, block);
}

// ---- The course of a launch

void Tracer::startLaunch(const Launch& launch, Profiler* profiler) {
    settleWrite();
    profiler_ = profiler;
    intervals_.clear();
    touched_.clear();
    const std::uint64_t number = launch.record.number;
    const auto next = chosen_.lower_bound({number, 0});
    const bool isChosen = next != chosen_.end() && next->first == number;
    if (trace_.launches.size() >= kMostLaunches && !isChosen) {
        trace_.hasAllWrites = false;
        now_.launch = 0;
        return;
    }

    now_.launch = static_cast<std::uint16_t>(trace_.launches.size());
    launch_ = &trace_.launches.emplace_back(TracedLaunch{launch.record});
    auto value = launch.values.begin();
    for (const cuda_sim::Parameter& parameter : launch.kernel.parameters) {
        const void* address = *value++;
        TracedArgument& argument = launch_->arguments.emplace_back(TracedArgument{parameter.name});
        argument.value = parameter.isPointer ? NAN : numberAt(address, parameter.element);
        const void* pointer = parameter.isPointer ? *static_cast<void* const*>(address) : nullptr;
        if (const Buffer* buffer = arena.find(pointer)) {
            argument.buffer = numberOf(*buffer);
            const auto width = static_cast<double>(trace_.buffers[*argument.buffer].element.bytes);
            argument.value = static_cast<double>(buffer->offsetOf(pointer)) / width;
        }
    }
}

void Tracer::finishLaunch(const IndexUse& indexUse) {
    settleWrite();
    if (launch_ != nullptr) {
        launch_->indexRemark = indexUse.remark();
        launch_->ignoresAnIndex = indexUse.ignoresAnIndex();
        if (profiler_ != nullptr && !launch_->wholeBlocks.empty())
            for (const std::uint16_t buffer : touched_) keepContents(buffer);
    }
    launch_ = nullptr;
    profiler_ = nullptr;
    now_ = {.launch = Event::kHost};
    isWhole_ = true;
}

void Tracer::keepContents(std::uint16_t buffer) {
    const TracedBuffer& traced = trace_.buffers[buffer];
    if (traced.space == Space::shared || arena.find(traced.data)->freed) return;
    if (traced.size > std::min(kLargestContents, roomForContents_)) return;
    roomForContents_ -= traced.size;
    for (std::size_t cell = 0; cell < traced.size; ++cell) {
        const std::size_t offset = cell * traced.element.bytes;
        const bool isBlank = isUnwritten(wordAt(traced.data + offset - offset % 4));
        launch_->contents[buffer].push_back(
            isBlank ? NAN : numberAt(traced.data + offset, traced.element));
    }
}

std::vector<std::uint64_t> Tracer::blocksToRunAlone() {
    std::vector<std::uint64_t> blocks;
    if (!the<Settings>().traceAlone || launch_ == nullptr || chosen_.empty()) return blocks;
    for (const auto& [launch, block] : chosen_)
        if (launch == launch_->record.number && launch == chosen_.rbegin()->first)
            blocks.push_back(block);
    if (blocks.empty()) return blocks;
    trace_.hasAllWrites = launch_->hasAllWrites = false;
    roomForContents_ = 0;
    return blocks;
}

bool Tracer::enterBlock(std::uint64_t number) {
    if (launch_ == nullptr) return isWhole_ = false;
    now_.block = static_cast<std::uint32_t>(number);
    const bool isWanted = chosen_.empty() || chosen_.contains({launch_->record.number, number});
    isWhole_ = isWanted && room_.forWholeBlocks > 0;
    if (isWhole_) launch_->wholeBlocks.insert(now_.block);
    now_.interval = intervals_.contains(now_.block) ? intervals_[now_.block] : 0;
    return isWhole_;
}

const Trace& Tracer::finish() {
    if (launch_ != nullptr)
        trace_.hasAllWrites = launch_->hasAllWrites = false;  // it was cut short
    IndexUse unknown;
    unknown.noteWholeRead();
    finishLaunch(unknown);
    std::uint32_t turn = 0;
    for (Event& event : trace_.events)
        turn = event.turn = event.is(Event::kContinues) ? turn : event.turn;
    return trace_;
}

// ---- Events

bool Tracer::makeRoom(bool isEssential) {
    if (launch_ == nullptr && now_.launch != Event::kHost) return false;
    if (isWhole_ && room_.forWholeBlocks == 0) {
        isWhole_ = false;
        if (launch_ != nullptr) launch_->wholeBlocks.erase(now_.block);
    }
    std::size_t& room = isWhole_ ? room_.forWholeBlocks : room_.forTheRest;
    if (!isWhole_ && !isEssential) return false;
    if (room > 0) return room-- > 0;
    trace_.hasAllWrites = false;
    if (launch_ != nullptr) launch_->hasAllWrites = false;
    return false;
}

Event& Tracer::add(Deed deed, const void* site, std::uint8_t flags) {
    const bool takesTurn = isWhole_ && deed != Deed::barrier && (flags & Event::kContinues) == 0;
    if (profiler_ != nullptr && takesTurn) profiler_->mark(now_.thread, site, trace_.events.size());
    Event& event = trace_.events.emplace_back(now_);
    event.deed = deed;
    event.flags = flags | (isWhole_ ? 0 : Event::kAlone);
    event.line = placeIn(trace_.sites, siteNumbers_, site, [&] { return site; });
    return event;
}

std::uint16_t Tracer::numberOf(const Buffer& buffer) {
    const std::pair<const std::byte*, std::size_t> key(buffer.data, buffer.bytes);
    const std::uint16_t number = placeIn(trace_.buffers, bufferNumbers_, key, [&] {
        const Element element = buffer.element.bytes != 0 ? buffer.element : Element{"element", 4};
        return TracedBuffer{buffer.data, buffer.bytes / element.bytes, buffer.space, element,
                            buffer.name};
    });
    touched_.insert(number);
    return number;
}

void Tracer::access(const Buffer& buffer, const Access& access, Deed deed) {
    const SimulatorScope scope;
    if (access.isWrite) settleWrite();
    const bool isOutside = !buffer.holds(access.address, access.bytes);
    const bool isEssential = isOutside || (access.isWrite && buffer.space != Space::shared);
    if (!isWhole_ && (!isEssential || room_.forTheRest == 0)) return void(makeRoom(isEssential));

    const std::uint16_t subject = numberOf(buffer);
    const TracedBuffer& traced = trace_.buffers[subject];
    const auto width = static_cast<std::ptrdiff_t>(traced.element.bytes);
    const std::ptrdiff_t offset = buffer.offsetOf(access.address);
    const std::ptrdiff_t first = (offset < 0 ? offset - width + 1 : offset) / width;
    const std::size_t cells = std::min((access.bytes + width - 1) / width, kMostCellsOfAnAccess);

    // Outside the whole blocks, a stray place is read once, and a sum in memory is one write.
    if (!isWhole_ && deed == Deed::read && !strays_.insert(access.address).second) return;
    if (!isWhole_ && !trace_.events.empty() && deed == Deed::write) {
        const Event& last = trace_.events.back();
        if (std::tie(last.launch, last.block, last.thread, last.deed, last.subject) ==
                std::tie(now_.launch, now_.block, now_.thread, deed, subject) &&
            last.cell == first && cells == 1) {
            if (!isOutside && !buffer.freed) unsettled_.push_back(trace_.events.size() - 1);
            return;
        }
    }
    for (std::size_t done = 0; done < cells && makeRoom(isEssential); ++done) {
        const std::ptrdiff_t cell = first + static_cast<std::ptrdiff_t>(done);
        Event& event = add(deed, access.site, done > 0 ? Event::kContinues : 0);
        event.subject = subject;
        event.cell =
            static_cast<std::int32_t>(std::clamp<std::ptrdiff_t>(cell, INT32_MIN, INT32_MAX));
        event.value = NAN;
        if (cell < 0 || std::cmp_greater_equal(cell, traced.size)) {
            event.flags |= Event::kOutside;
        } else if (buffer.freed) {
            continue;
        } else if (access.isWrite) {
            unsettled_.push_back(trace_.events.size() - 1);
        } else if (isUnwritten(wordAt(buffer.data + cell * width / 4 * 4))) {
            event.flags |= Event::kUnwritten;
        } else {
            event.value = numberAt(buffer.data + cell * width, traced.element);
        }
    }
}

void Tracer::hostAccess(const Buffer& buffer, const Access& made) {
    const ApiCall call;
    access(buffer, made, made.isWrite ? Deed::write : Deed::read);
}

// A hook runs before its access, so a stored value can be seen only later.
void Tracer::settleWrite() {
    for (const std::size_t place : unsettled_) {
        Event& event = trace_.events[place];
        const TracedBuffer& buffer = trace_.buffers[event.subject];
        event.value = numberAt(buffer.data + event.cell * buffer.element.bytes, buffer.element);
    }
    unsettled_.clear();
}

void Tracer::step(Deed deed, const void* site, double value, const char* variable) {
    if (!makeRoom(false)) return;
    Event& event = add(deed, site);
    event.value = value;
    if (variable == nullptr) return;
    event.subject = placeIn(trace_.variables, variableNumbers_, variable, [&] { return variable; });
}

void Tracer::point(const void* site, const char* variable, const volatile void* target) {
    const Buffer* buffer = arena.find(target);
    if (buffer == nullptr || !isWhole_) return step(Deed::line, site);
    const std::uint16_t number = numberOf(*buffer);
    const auto cell = buffer->offsetOf(target) /
                      static_cast<std::ptrdiff_t>(trace_.buffers[number].element.bytes);
    step(Deed::point, site, number, variable);
    if (isWhole_) trace_.events.back().cell = static_cast<std::int32_t>(cell);
}

void Tracer::passBarrier(std::span<const void* const> sites) {
    startTurn();
    for (std::size_t thread = 0; thread < sites.size(); ++thread) {
        enterThread(thread);
        if (sites[thread] != nullptr && makeRoom(false))
            add(Deed::barrier, sites[thread]).turn = turn_;
    }
    if (isWhole_) intervals_[now_.block] = ++now_.interval;
}

void Tracer::passWarpCall(const WarpCall& call) {
    forEachLane(call.lanes, [&](unsigned lane) {
        enterThread(call.warp * kWarpSize + lane);
        step(Deed::warpCall, call.site);
    });
}

}  // namespace sim

namespace {

void noteStep(sim::Deed deed, const void* site, double value = 0, const char* variable = nullptr) {
    if (sim::tracer == nullptr || sim::running != sim::Running::kernel) return;
    const sim::SimulatorScope scope;
    sim::tracer->step(deed, site, value, variable);
}

}  // namespace

void cuda_sim::noteLine() { noteStep(sim::Deed::line, __builtin_return_address(0)); }

void cuda_sim::noteNumber(const char* name, const volatile void* address, Element type) {
    noteStep(sim::Deed::assign, __builtin_return_address(0), sim::numberAt(address, type), name);
}

void cuda_sim::notePointer(const char* name, const volatile void* target) {
    if (sim::tracer == nullptr || sim::running != sim::Running::kernel) return;
    const sim::SimulatorScope scope;
    sim::tracer->point(__builtin_return_address(0), name, target);
}

bool cuda_sim::noteDecision(bool condition) {
    noteStep(sim::Deed::decide, __builtin_return_address(0), condition ? 1 : 0);
    return condition;
}
