#include "estimates/trails.hpp"

#include <algorithm>

#include "runtime/context.hpp"
#include "runtime/core.hpp"

namespace sim {
namespace {

constexpr std::size_t kTrailLength = 509;  // 32 of them stay in the processor's cache

// Where the running thread writes. With no trails, nothing is recorded.
struct Pen {
    Trails::Entry* next = nullptr;
    Trails::Entry* end = nullptr;
    Trails* trails = nullptr;
};
[[gnu::tls_model("initial-exec")]] constinit thread_local Pen pen;

[[gnu::noinline]] void writeLater(Address address, std::uint32_t bytes,
                                  const cuda_sim::Stretch* stretch) {
    if (pen.trails == nullptr) return;
    pen.trails->waitForRoom();
    *pen.next++ = {stretch, address, bytes, false};
}

}  // namespace

Trails::Trails() {
    for (Lane& lane : lanes_) lane.entries.resize(kTrailLength);
    clear();
}

void Trails::clear() {
    for (Lane& lane : lanes_) lane.first = lane.end = lane.entries.data();
    full_ = 0;
    pen = {};
}

void Trails::enter(unsigned lane) {
    running_ = lane;
    pen = {lanes_[lane].end, lanes_[lane].entries.data() + kTrailLength, this};
}

void Trails::leave() {
    if (pen.trails != nullptr) lanes_[running_].end = pen.next;
    pen = {};
}

void Trails::markIncrement() {
    if (pen.next != nullptr && pen.next != lanes_[running_].first) pen.next[-1].isIncrement = true;
}

void Trails::waitForRoom() {
    const SimulatorScope scope;
    while (pen.next == pen.end) {
        full_ |= 1U << running_;
        core->block.letWarpCatchUp();
    }
    full_ &= ~(1U << running_);
}

unsigned Trails::lanesToGoFirst(unsigned waiting) const {
    const cuda_sim::Stretch* leader = nullptr;
    std::uint32_t lowest = UINT32_MAX;
    unsigned chosen = 0;
    forEachLane(waiting, [&](unsigned number) {
        const Lane& lane = lanes_[number];
        const cuda_sim::Stretch* next = lane.first->stretch;
        const std::uint32_t order = next->order <= lane.lastOrder ? next->orderAgain : next->order;
        if (order < lowest) leader = next, lowest = order, chosen = 0;
        if (order == lowest && next == leader) chosen |= 1U << number;
    });
    return chosen;
}

void Trails::replay(const std::function<void(const WarpStep&)>& visit) {
    unsigned waiting = 0;
    for (unsigned number = 0; number < kWarpSize; ++number) {
        if (lanes_[number].first != lanes_[number].end) waiting |= 1U << number;
    }
    WarpStep step{};
    while (waiting != 0 && (full_ & ~waiting) == 0) {
        step.lanes = lanesToGoFirst(waiting);
        const Entry& leader = *lanes_[std::countr_zero(step.lanes)].first;
        step.stretch = leader.stretch;
        step.isIncrement = leader.isIncrement;
        step.request.bytes = step.stretch->bytes != 0 ? step.stretch->bytes : leader.bytes;
        Address* address = step.request.addresses.begin();
        forEachLane(step.lanes, [&, order = step.stretch->order](unsigned number) {
            Lane& lane = lanes_[number];
            *address++ = lane.first->address;
            lane.lastOrder = order;
            if (++lane.first == lane.end) waiting &= ~(1U << number);
        });
        step.request.addresses.size = std::popcount(step.lanes);
        visit(step);
    }
    for (Lane& lane : lanes_) {
        if (lane.first != lane.entries.data())
            lane.end = std::copy(lane.first, lane.end, lane.entries.data());
        lane.first = lane.entries.data();
    }
}

}  // namespace sim

// Estimated code calls this at each stretch. The first two arguments mean something only at an
// access.
extern "C" void cudaSimEnter(sim::Address address, std::uint32_t bytes,
                             const cuda_sim::Stretch* stretch) {
    if (sim::pen.next == sim::pen.end) return sim::writeLater(address, bytes, stretch);
    *sim::pen.next++ = {stretch, address, bytes, false};
}
