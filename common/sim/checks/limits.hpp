// Turns an endless loop, a memory hog or a crash into a finding with a line.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sim {

// Installs the signal handlers and the timer.
void startWatchdog();

// Work is counted in accesses, and in starts and resumptions of threads, so a limit on it gives the
// same verdict on any machine. When a slice of it is over, call enforceLimits().
[[gnu::tls_model("initial-exec")]] inline constinit thread_local std::int64_t workLeftInSlice = 0;
inline bool isSliceOver() { return workLeftInSlice < 0; }
inline bool spendWork() { return --workLeftInSlice < 0; }
void enforceLimits();
// In whole slices, by the calling thread.
std::uint64_t workDoneSoFar();

// Before the host allocates this much more.
void enforceMemoryLimit(std::size_t bytes);

// A launch has started, or a thread has finished or written a new cell.
inline volatile bool madeProgress = false;
inline void noteProgress() {
    if (!madeProgress) madeProgress = true;  // a store would take the cache line from other cores
}

// Host code makes progress as long as it keeps reaching many different addresses. This is given one
// in each slice.
void sampleHostAddress(const void* address);

}  // namespace sim
