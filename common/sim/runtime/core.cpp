#include "runtime/core.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <thread>

#include "runtime/context.hpp"

namespace sim {
namespace {

constexpr unsigned kMostCores = 16;

// The threads of the system that run the cores from 1 on. They last as long as the process.
class Helpers {
public:
    Helpers() {
        for (unsigned number = 1; number < coreCount(); ++number) {
            try {
                std::thread([this, &own = coreNumber(number)] { serve(own); }).detach();
            } catch (const std::system_error&) {
                return;  // a limit on processes: the cores that we have do the work
            }
        }
    }

    void share(const std::function<void(Core&)>& job) {
        offer(&job);
        job(coreNumber(0));
        offer(nullptr);
        while (busy_ > 0) std::this_thread::yield();  // for one block at most
    }

private:
    void offer(const std::function<void(Core&)>* job) {
        const std::scoped_lock lock(mutex_);
        job_ = job;
        ++offers_;
        if (job != nullptr) offered_.notify_all();
    }

    [[noreturn]] void serve(Core& own) {
        running = Running::simulator;
        sigset_t forTheHost;
        sigemptyset(&forTheHost);
        for (const int signal : {SIGPROF, SIGINT, SIGTERM, SIGXCPU}) sigaddset(&forTheHost, signal);
        pthread_sigmask(SIG_BLOCK, &forTheHost, nullptr);
        giveSignalsAStack();

        for (std::uint64_t taken = 0;; --busy_) {
            std::unique_lock lock(mutex_);
            offered_.wait(lock, [&] { return job_ != nullptr && offers_ != taken; });
            taken = offers_;
            ++busy_;
            const std::function<void(Core&)>& job = *job_;
            lock.unlock();
            job(own);
        }
    }

    std::mutex mutex_;
    std::condition_variable offered_;
    const std::function<void(Core&)>* job_ = nullptr;
    std::uint64_t offers_ = 0;
    std::atomic<unsigned> busy_ = 0;
};

}  // namespace

unsigned coreCount() {
    static const unsigned count = [] {
        cpu_set_t usable{};
        sched_getaffinity(0, sizeof usable, &usable);
        const std::size_t wanted = the<Settings>().cores;
        return std::clamp<std::size_t>(wanted != 0 ? wanted : CPU_COUNT(&usable), 1, kMostCores);
    }();
    return count;
}

Core& coreNumber(unsigned number) {
    Core& wanted = the<std::array<Core, kMostCores>>().at(number);
    wanted.number = number;
    return wanted;
}

void shareAmongCores(const std::function<void(Core&)>& job) { the<Helpers>().share(job); }

}  // namespace sim
