// The lanes of a warp run one after the other here, and each leaves a trail of the stretches that
// it enters. They are then replayed in step, as a GPU would run them.
#pragma once

#include <functional>
#include <sim/listing.hpp>
#include <vector>

#include "estimates/request.hpp"

namespace sim {

// What some of a warp's lanes do together.
struct WarpStep {
    const cuda_sim::Stretch* stretch;
    unsigned lanes;  // a bit for each
    Request request;
    bool isIncrement;
};

class Trails {
public:
    Trails();

    // Between these two, the running thread's stretches go to its lane's trail.
    void enter(unsigned lane);
    void leave();
    // Of the atomic that the running thread has just done.
    void markIncrement();

    // It stops where it would need more of a trail that had no room to go on.
    void replay(const std::function<void(const WarpStep&)>& visit);
    void clear();

    struct Entry {
        const cuda_sim::Stretch* stretch;
        Address address;
        std::uint32_t bytes;
        bool isIncrement;
    };

    // For a thread whose trail is full. It returns when the trail has room.
    void waitForRoom();

private:
    struct Lane {
        std::vector<Entry> entries;
        Entry* first = nullptr;  // that is not replayed yet
        Entry* end = nullptr;
        std::uint32_t lastOrder = 0;
    };

    unsigned lanesToGoFirst(unsigned waiting) const;

    std::array<Lane, kWarpSize> lanes_;
    unsigned running_ = 0;
    unsigned full_ = 0;  // a bit for each lane
};

}  // namespace sim
