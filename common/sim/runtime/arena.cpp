#include "runtime/arena.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "runtime/context.hpp"

namespace sim {
namespace {

// Slots of 64 GiB, since `floats[threadIdx.x - 1]` lands 16 GiB away, down to slots of 256 bytes.
constexpr unsigned kWidestSlotShift = 36;
constexpr unsigned kSlotShiftStep = 4;
constexpr unsigned kLargestZoneShift = 42;
constexpr unsigned kSmallestZoneShift = 22;
constexpr unsigned kFewestSlotsShift = 4;

constexpr std::size_t kDeviceAlignment = 256;
constexpr std::size_t kGenerousSlots = 256;
constexpr std::size_t kMostSlots = 1 << 20;
constexpr std::size_t kQuarantine = 32;
constexpr std::size_t kWorthReturning = 1 << 20;

void* mapAddressSpace(std::size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start != MAP_FAILED ? start : nullptr;
}

// A quarter of the way in, and staggered so that buffers do not compete for the same cache lines.
std::size_t offsetInSlot(std::size_t slotBytes, std::size_t slot) {
    const std::size_t stagger = slot * 5 * kDeviceAlignment % 4096;
    return slotBytes / 4 + (stagger < slotBytes / 8 ? stagger : 0);
}

}  // namespace

void Arena::reserve() {
    // Where the system refuses, as under `ulimit -v`, take half of what it would give.
    for (zoneShift_ = kLargestZoneShift; base_ == 0; --zoneShift_) {
        if (zoneShift_ < kSmallestZoneShift) refuse("cannot reserve address space for buffers");
        const std::size_t size = kZones << zoneShift_;
        auto* start = static_cast<std::byte*>(mapAddressSpace(2 * size));
        if (start == nullptr) continue;
        munmap(start + size, size);
        madvise(start, size, MADV_DONTDUMP);
        madvise(start, size, MADV_NOHUGEPAGE);
        base_ = reinterpret_cast<std::uintptr_t>(start);
        break;
    }
    zones_ = &the<std::array<Zone, kZones>>();
    for (unsigned index = 0; index < kZones; ++index) {
        Zone& zone = (*zones_)[index];
        zone.offset = std::uintptr_t{index} << zoneShift_;
        zone.slotShift =
            std::min(kWidestSlotShift - index * kSlotShiftStep, zoneShift_ - kFewestSlotsShift);
        zone.capacity = std::min(std::size_t{1} << (zoneShift_ - zone.slotShift), kMostSlots);
        zone.slots.reserve(zone.capacity);
    }
    // Another thread of the host may be in find() at any time. So this comes last, and the lists of
    // slots never move.
    std::atomic_thread_fence(std::memory_order_release);
    size_ = kZones << zoneShift_;
}

// The widest zone that is still roomy; failing that, the narrowest that fits.
Arena::Zone* Arena::chooseZone(std::size_t bytes, Space space) {
    const std::size_t needed = std::max(bytes, space == Space::host ? 0 : 2 * kDeviceAlignment);
    Zone* narrowest = nullptr;
    for (Zone& zone : *zones_) {
        const std::size_t room = std::size_t{1} << (zone.slotShift - 1);
        if (needed > room || zone.inUse() == zone.capacity) continue;
        if (zone.inUse() < std::min(kGenerousSlots, zone.capacity / 2)) return &zone;
        narrowest = &zone;
    }
    return narrowest;
}

Buffer* Arena::allocate(std::size_t bytes, Space space) {
    if (base_ == 0) reserve();
    Zone* zone = chooseZone(bytes, space);
    if (zone == nullptr) return nullptr;

    std::size_t slot = zone->slots.size();
    if (zone->freed.size() >= kQuarantine || slot == zone->capacity) {
        slot = zone->freed.front();
        zone->freed.pop_front();
    } else {
        zone->slots.push_back(std::make_unique<Buffer>());
    }
    const std::size_t slotBytes = std::size_t{1} << zone->slotShift;
    Buffer& buffer = *zone->slots[slot] = Buffer();
    buffer.data = reinterpret_cast<std::byte*>(  // NOLINT(performance-no-int-to-ptr)
        base_ + zone->offset + slot * slotBytes + offsetInSlot(slotBytes, slot));
    buffer.bytes = bytes;
    buffer.space = space;
    return &buffer;
}

void Arena::release(Buffer& buffer) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(buffer.data);
    Zone& zone = (*zones_)[(address - base_) >> zoneShift_];
    zone.freed.push_back((address - base_ - zone.offset) >> zone.slotShift);
    buffer.freed = true;
    buffer.history = History();
    if (buffer.bytes >= kWorthReturning) {
        madvise(buffer.data - address % getpagesize(), buffer.bytes, MADV_DONTNEED);
    }
}

std::vector<Buffer*> Arena::liveBuffers() const {
    std::vector<Buffer*> live;
    if (zones_ == nullptr) return live;
    for (const Zone& zone : *zones_) {
        for (const auto& buffer : zone.slots) {
            if (!buffer->freed) live.push_back(buffer.get());
        }
    }
    return live;
}

}  // namespace sim
