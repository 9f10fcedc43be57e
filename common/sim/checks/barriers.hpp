// Checks that all threads of a block, or lanes of a mask, reach the same place.
#pragma once

#include <array>
#include <span>

#include "checks/access.hpp"
#include "runtime/block.hpp"

namespace sim {

// For each thread, `sites` has the barrier where it waits, or null if it has finished. Then
// `lastStores` has its last store since the previous barrier, or null.
void checkBarrier(std::span<const void* const> sites, std::span<const void* const> lastStores);

void checkMask(const WarpCall& call);

// A shuffle from a lane that takes no part gives an undefined value, which many correct programs
// then drop. So the value is a mark, and the finding comes only when the warp stores it.
class AbsentLanes {
public:
    void startBlock() {
        if (std::exchange(hasAny_, false)) byWarp_ = {};
    }
    unsigned long long shuffle(unsigned thread, unsigned lane, const void* site);
    // Call it once the store has happened.
    void checkStore(unsigned thread, const Access& store) const {
        if (hasAny_) judge(thread, store);
    }

private:
    struct Shuffle {
        const void* site;
        unsigned thread;
        unsigned lane;
    };

    void judge(unsigned thread, const Access& store) const;

    bool hasAny_ = false;
    std::array<Shuffle, kMaxThreads / kWarpSize> byWarp_{};
};

}  // namespace sim
