// One launch of a kernel, and the record of launches.
#pragma once

#include <optional>
#include <sim/inspect.hpp>
#include <sim/rewritten.hpp>
#include <vector>

namespace sim {

// What lasts from one launch of a kernel to the next.
struct KernelAttributes {
    int maxThreads = 0;                          // from __launch_bounds__
    std::size_t staticSharedBytes = 0;           // the most that a block has declared so far
    std::optional<std::size_t> askedForDynamic;  // with cudaFuncSetAttribute

    std::size_t dynamicSharedLimit() const;
    int blocksPerMultiprocessor(int threads, std::size_t dynamicSharedBytes) const;
};

// `function` is the kernel as the host knows it. Null if it is no kernel.
KernelAttributes* attributesOf(const void* function);

struct PointerArgument {
    const char* name;
    const void* pointer;
    cuda_sim::Element element;
    bool isRestricted = false;
};

struct Launch {
    const cuda_sim::Kernel& kernel;
    KernelAttributes& attributes;
    LaunchRecord& record;
    std::size_t dynamicSharedBytes;
    bool isCooperative;
    cuda_sim::RunThread runThread = kernel.runThread;

    // A copy of the arguments, bit for bit, as a GPU gets it.
    std::vector<std::byte> argumentBytes;
    std::vector<void*> values;
    std::vector<PointerArgument> pointers;

    // How many of its blocks a GPU holds at once.
    std::size_t residentBlocks() const;
};

struct Launches {
    std::vector<LaunchRecord> log;
    LaunchRecord latest;
    std::uint64_t count = 0;
    std::string indexRemark;  // on the latest launch: see checks/index_use.hpp
    bool skipBodies = false;
};

}  // namespace sim
