// Spreads independent tasks over OpenMP's threads, and over fewer of them when more do not pay.
#pragma once

#include <chrono>
#include <functional>

namespace lab::lenet::cpu {

using Seconds = std::chrono::duration<double>;

// One for each core that this process may use, or what OMP_NUM_THREADS says.
int availableThreads();

// Decides how many threads to use. A training step is two parallel loops of under a millisecond
// each, and every loop waits for its slowest thread. When another process holds a core, that wait
// is milliseconds; with dozens of cores, starting the threads outweighs their work. Both show in
// the same way: the calling thread waits for longer than it works.
class TeamSize {
public:
    explicit TeamSize(int most) : most_(most), threads_(most) {}

    int threads() const { return threads_; }
    // Takes note of how the calling thread spent one loop.
    void record(Seconds working, Seconds waiting);

private:
    int most_, threads_;
    Seconds working_{}, waiting_{};  // in this period
    int goodPeriods_ = 0;            // in a row
    int patience_ = 1;  // how many of those it takes to try more threads: each failure doubles it
};

class Team {
public:
    explicit Team(int threads) : size_(threads) {}

    // Calls task(index, thread) for each index below `count`, and returns when all are done. The
    // threads are numbered from 0, and take the indices in turn.
    void forEach(int count, const std::function<void(int, int)>& task);

private:
    TeamSize size_;
};

}  // namespace lab::lenet::cpu
