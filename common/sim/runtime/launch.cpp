// A launch: its limits, which are a GPU's, and then its run.
#include "runtime/launch.hpp"

#include <fmt/format.h>

#include <optional>

#include "runtime/arena.hpp"
#include "runtime/errors.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/timeline.hpp"
#include "runtime/variables.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

constexpr std::size_t kLogLength = 10000;

// A stack, since working out a launch's arguments may launch other kernels.
struct Configurations : std::vector<LaunchRecord> {};

// A GPU has this for each kernel. Here, raising it for one raises it for all.
std::size_t dynamicSharedLimit = kCard.sharedMemPerBlock;

struct Refusal {
    Reason reason;
    std::string message;
};

bool isEmpty(dim3 sizes) { return sizes.x == 0 || sizes.y == 0 || sizes.z == 0; }

bool exceeds(dim3 sizes, std::span<const int, 3> limits) {
    return std::cmp_greater(sizes.x, limits[0]) || std::cmp_greater(sizes.y, limits[1]) ||
           std::cmp_greater(sizes.z, limits[2]);
}

std::optional<Refusal> refusalOf(const LaunchRecord& launch, int launchBound) {
    const std::string grid = shape(launch.grid);
    const std::string block = shape(launch.block);
    const double threads = 1.0 * launch.block.x * launch.block.y * launch.block.z;
    if (isEmpty(launch.grid)) {
        return Refusal{Reason::emptyGrid, fmt::format("a grid of {} blocks is empty", grid)};
    }
    if (isEmpty(launch.block)) {
        return Refusal{Reason::emptyBlock, fmt::format("a block of {} threads is empty", block)};
    }
    if (threads > kCard.maxThreadsPerBlock) {
        return Refusal{Reason::tooManyThreads,
                       fmt::format("a block of {} threads is over the limit of 1,024", block)};
    }
    if (exceeds(launch.block, kCard.maxThreadsDim)) {
        return Refusal{Reason::blockTooDeep,
                       fmt::format("a block of {} threads is too deep", block)};
    }
    if (exceeds(launch.grid, kCard.maxGridSize)) {
        return Refusal{Reason::gridTooLarge, fmt::format("a grid of {} blocks is too large", grid)};
    }
    if (launchBound > 0 && threads > launchBound) {
        return Refusal{Reason::launchBounds,
                       fmt::format("a block of {} threads is over the kernel's bound of {}", block,
                                   launchBound)};
    }
    if (launch.sharedBytes > dynamicSharedLimit) {
        return Refusal{
            Reason::tooMuchSharedMemory,
            fmt::format("{} of shared memory are over the limit of {}",
                        counted(launch.sharedBytes, "byte"), grouped(dynamicSharedLimit))};
    }
    return std::nullopt;
}

void reportRefusal(const cuda_sim::Kernel& kernel, const LaunchRecord& launch, Refusal refusal) {
    for (const cuda_sim::Argument& argument : kernel.arguments) {
        if (Buffer* buffer = arena.find(argument.pointer)) buffer->failedLaunchLine = launch.line;
    }
    report({.kind = Kind::badLaunch,
            .reason = refusal.reason,
            .message = fmt::format("{} never runs: {}", kernel.name, refusal.message),
            .where = {launch.file, launch.line},
            .kernel = kernel.name});
}

void run(const cuda_sim::Kernel& kernel, LaunchRecord& launch) {
    gridDim = launch.grid;
    blockDim = launch.block;
    Buffer& shared = dynamicSharedBuffer();
    if (shared.bytes != launch.sharedBytes) shared.history = History();
    shared.bytes = launch.sharedBytes;

    Observer* observer = kernel.mode == cuda_sim::Mode::plain ? nullptr : checkedKernelObserver;
    if (observer != nullptr) observer->startLaunch(kernel, launch);
    runGrid(kernel, observer);
    if (observer != nullptr) observer->finishLaunch();
}

void launch(const cuda_sim::Kernel& kernel, const LaunchRecord& configured) {
    Launches& launches = the<Launches>();
    LaunchRecord& record = launches.latest = configured;
    record.kernel = kernel.name;

    if (const auto refusal = refusalOf(record, kernel.maxThreads)) {
        record.refused = true;
        record.refusedFor = refusal->reason;
        record.refusal = idOf(refusal->reason);
        fail(cudaErrorInvalidValue);
        if (!launches.skipBodies) reportRefusal(kernel, record, *refusal);
    } else {
        the<Timeline>().addLaunch(kernel.name);
        if (!launches.skipBodies) run(kernel, record);
    }
    if (launches.log.size() < kLogLength) launches.log.push_back(record);
}

}  // namespace
}  // namespace sim

void cuda_sim::configureLaunch(const char* file, int line, dim3 grid, dim3 block,
                               size_t sharedBytes, cudaStream_t /*stream*/) {
    const sim::ApiCall call;
    if (call.caller() == sim::Running::kernel) {
        sim::refuse(
            fmt::format("{}:{}: a kernel that launches a kernel (dynamic parallelism) is "
                        "not supported",
                        file, line));
    }
    // Held until the launch, so that no other host thread's configuration comes between.
    sim::the<std::recursive_mutex>().lock();
    sim::the<sim::Configurations>().push_back(
        {.file = file, .line = line, .grid = grid, .block = block, .sharedBytes = sharedBytes});
}

void cuda_sim::launch(const Kernel& kernel) {
    const sim::ApiCall call;
    auto& configurations = sim::the<sim::Configurations>();
    if (configurations.empty()) {
        sim::report({.kind = sim::Kind::badLaunch,
                     .reason = sim::Reason::noConfiguration,
                     .message = fmt::format("{} is called like an ordinary function", kernel.name),
                     .kernel = kernel.name});
        sim::fail(cudaErrorInvalidConfiguration);
        return;
    }
    const sim::LaunchRecord configuration = configurations.back();
    configurations.pop_back();
    sim::the<std::recursive_mutex>().unlock();
    sim::launch(kernel, configuration);
}

cudaError_t cudaFuncSetAttribute(const void* /*kernel*/, cudaFuncAttribute attribute, int value) {
    const sim::ApiCall call;
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return sim::deviceFault();
    const auto bytes = static_cast<std::size_t>(value);
    if (bytes > sim::kCard.sharedMemPerBlockOptin) return sim::fail(cudaErrorInvalidValue);
    sim::dynamicSharedLimit = std::max(sim::dynamicSharedLimit, bytes);
    return sim::deviceFault();
}
