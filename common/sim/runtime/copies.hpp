// Copies are checked on both sides, where the size of the host's can be known.
#pragma once

#include <cstddef>
#include <cstring>

namespace sim {

// So that a crash can be blamed on the copy.
inline bool copyInProgress = false;

void rememberHostBlock(const void* start, std::size_t bytes, const void* site);
void forgetHostBlock(const void* start);

// The host's view of the device's data, which a harness can ask about and take away.
struct HostSight {
    bool hasSeen = false;
    bool isBlind = false;

    void look(const void* address, std::size_t bytes) {
        hasSeen = true;
        if (isBlind) std::memset(const_cast<void*>(address), 0, bytes);
    }
};
inline constinit HostSight hostSight;

}  // namespace sim
