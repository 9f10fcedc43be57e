#include "engines/cpu/team.hpp"

#include <algorithm>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace lab::lenet::cpu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Seconds kPeriod{0.1};  // long enough for the system to move a thread to an idle core
constexpr int kMostPatience = 32;

int threadNumber() {
#ifdef _OPENMP
    return omp_get_thread_num();
#else
    return 0;
#endif
}

}  // namespace

int availableThreads() {
#ifdef _OPENMP
    return omp_get_max_threads();
#else
    return 1;
#endif
}

void TeamSize::record(Seconds working, Seconds waiting) {
    working_ += working;
    waiting_ += waiting;
    if (working_ + waiting_ < kPeriod) return;

    if (waiting_ > working_) {
        threads_ = std::max(threads_ / 2, 1);
        patience_ = std::min(patience_ * 2, kMostPatience);
        goodPeriods_ = 0;
    } else if (++goodPeriods_ >= patience_) {
        if (threads_ == most_) patience_ = 1;
        threads_ = std::min(threads_ * 2, most_);
        goodPeriods_ = 0;
    }
    working_ = waiting_ = {};
}

void Team::forEach(int count, const std::function<void(int, int)>& task) {
    std::exception_ptr failure;  // an exception may not leave a parallel region
    Seconds working{};
    const auto start = Clock::now();
#pragma omp parallel num_threads(size_.threads())
    {
        const auto began = Clock::now();
        // A static schedule gives a thread the same parameters at each step, still in its cache.
#pragma omp for schedule(static, 1) nowait
        for (int index = 0; index < count; ++index) {
            try {
                task(index, threadNumber());
            } catch (...) {
#pragma omp critical
                failure = std::current_exception();
            }
        }
#pragma omp master
        working = Clock::now() - began;
    }
    size_.record(working, Clock::now() - start - working);
    if (failure) std::rethrow_exception(failure);
}

}  // namespace lab::lenet::cpu
