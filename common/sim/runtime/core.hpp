// What one of the processor's cores needs to run blocks, as a GPU's multiprocessor does.
#pragma once

#include <atomic>
#include <csetjmp>
#include <functional>

#include "runtime/block.hpp"
#include "runtime/shared_memory.hpp"

namespace sim {

class Grid;

struct alignas(128) Core {
    unsigned number = 0;
    Block block;
    SharedMemory shared;
    Grid* grid = nullptr;
    Observer* observer = nullptr;  // null unless the launch is checked
    bool isAhead = false;          // earlier blocks may still be running, on other cores
    std::atomic<std::uint64_t> blockNumber = 0;
    std::jmp_buf leaveGrid{};
};

// Null outside a kernel.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Core* core = nullptr;

unsigned coreCount();
// The launching thread, whichever it is, runs as core 0.
Core& coreNumber(unsigned number);

// Calls `job` on core 0 and on each other core that is free in time, and waits for those.
void shareAmongCores(const std::function<void(Core&)>& job);

}  // namespace sim
