// A launch: its limits, which are a GPU's, and then its run.
#include "runtime/launch.hpp"

#include <fmt/format.h>

#include <cstring>
#include <map>

#include "runtime/arena.hpp"
#include "runtime/errors.hpp"
#include "runtime/grid.hpp"
#include "runtime/timeline.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

constexpr std::size_t kLogLength = 10000;

// What stands between <<< and >>>.
struct Configuration {
    LaunchRecord record;
    cudaStream_t stream = nullptr;
    void** arguments = nullptr;  // of cudaLaunchKernel, in the place of those of the call
    bool isCooperative = false;
    KernelAttributes** inquiry = nullptr;  // if set, the kernel only says who it is
};

// A stack, since working out a launch's arguments may launch other kernels.
struct Configurations : std::vector<Configuration> {};
struct AllAttributes : std::map<cuda_sim::RunThread, KernelAttributes> {};

struct Refusal {
    Reason reason;
    std::string message;
    cudaError_t error = cudaErrorInvalidValue;
    const char* finerAdvice = "";
};

bool isEmpty(dim3 sizes) { return sizes.x == 0 || sizes.y == 0 || sizes.z == 0; }

bool exceeds(dim3 sizes, std::span<const int, 3> limits) {
    return std::cmp_greater(sizes.x, limits[0]) || std::cmp_greater(sizes.y, limits[1]) ||
           std::cmp_greater(sizes.z, limits[2]);
}

std::optional<Refusal> refusalOfShape(const LaunchRecord& launch, int launchBound) {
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
    return std::nullopt;
}

std::optional<Refusal> refusalOf(const Launch& launch) {
    const KernelAttributes& attributes = launch.attributes;
    if (auto refusal = refusalOfShape(launch.record, attributes.maxThreads)) return refusal;
    if (launch.dynamicSharedBytes > attributes.dynamicSharedLimit()) {
        Refusal refusal{Reason::tooMuchSharedMemory,
                        fmt::format("{} of shared memory are over the limit of {}",
                                    counted(launch.dynamicSharedBytes, "byte"),
                                    grouped(attributes.dynamicSharedLimit()))};
        if (attributes.staticSharedBytes == 0) return refusal;
        refusal.message +=
            fmt::format(" that its own {} leave", counted(attributes.staticSharedBytes, "byte"));
        refusal.finerAdvice = advice::kSharedAddsUp;
        return refusal;
    }
    const dim3 grid = launch.record.grid;
    if (launch.isCooperative && std::uint64_t{grid.x} * grid.y * grid.z > launch.residentBlocks()) {
        return Refusal{Reason::gridTooLarge,
                       fmt::format("the card holds only {} at once, not {}",
                                   counted(launch.residentBlocks(), "block"), shape(grid)),
                       cudaErrorCooperativeLaunchTooLarge, advice::kAllResident};
    }
    return std::nullopt;
}

// Returns whether a GPU refuses the launch.
bool refuseIfDue(const Launch& launch) {
    const std::optional<Refusal> refusal = refusalOf(launch);
    if (!refusal) return false;
    LaunchRecord& record = launch.record;
    record.refused = true;
    record.refusedFor = refusal->reason;
    record.refusal = idOf(refusal->reason);
    fail(refusal->error);
    if (the<Launches>().skipBodies) return true;

    for (const PointerArgument& argument : launch.pointers) {
        if (Buffer* buffer = arena.find(argument.pointer)) buffer->failedLaunchLine = record.line;
    }
    const std::string message = fmt::format("{} never runs: {}", record.kernel, refusal->message);
    if (workTimer != nullptr) workTimer->refuseLaunch(record.file, record.line, message);
    report({.kind = Kind::badLaunch,
            .reason = refusal->reason,
            .message = message,
            .finerAdvice = refusal->finerAdvice,
            .where = {record.file, record.line},
            .kernel = record.kernel});
    return true;
}

void copyArguments(Launch& launch, void* const* values) {
    constexpr std::size_t kAlignment = alignof(std::max_align_t);
    const auto roomFor = [](const cuda_sim::Parameter& parameter) {
        return (parameter.bytes + kAlignment - 1) / kAlignment * kAlignment;
    };
    std::size_t bytes = 0;
    for (const cuda_sim::Parameter& parameter : launch.kernel.parameters)
        bytes += roomFor(parameter);
    launch.argumentBytes.resize(bytes);

    std::byte* place = launch.argumentBytes.data();
    for (const cuda_sim::Parameter& parameter : launch.kernel.parameters) {
        void* value = *values++;
        launch.values.push_back(parameter.bytes != 0 ? std::memcpy(place, value, parameter.bytes)
                                                     : value);
        place += roomFor(parameter);
        if (!parameter.isPointer) continue;
        launch.pointers.push_back({parameter.name, *static_cast<void**>(value), parameter.element,
                                   parameter.isRestricted});
    }
}

void launch(const cuda_sim::Kernel& kernel, const Configuration& configuration) {
    KernelAttributes& attributes = the<AllAttributes>()[kernel.runThread];
    attributes.maxThreads = kernel.maxThreads;
    if (configuration.inquiry != nullptr) {
        *configuration.inquiry = &attributes;
        return;
    }

    Launches& launches = the<Launches>();
    LaunchRecord& record = launches.latest = configuration.record;
    record.kernel = kernel.name;
    record.number = launches.count++;
    Launch launch{kernel, attributes, record, record.sharedBytes, configuration.isCooperative};
    copyArguments(launch,
                  configuration.arguments != nullptr ? configuration.arguments : kernel.values);
    if (!refuseIfDue(launch)) {
        the<Timeline>().addLaunch(configuration.stream, kernel.name, {record.file, record.line});
        if (!launches.skipBodies) {
            Grid grid(launch);
            switch (kernel.mode) {
                case cuda_sim::Mode::plain: grid.runUnchecked(); break;
                case cuda_sim::Mode::estimated: workTimer->run(grid); break;
                default: workChecker->run(grid);
            }
            record.sharedBytes += attributes.staticSharedBytes;
            refuseIfDue(launch);  // the run has shown how much shared memory the kernel declares
        }
    }
    if (launches.log.size() < kLogLength) launches.log.push_back(record);
}

void configure(Configuration configuration, Running caller) {
    if (caller == Running::kernel) {
        refuse(
            fmt::format("{}:{}: a kernel that launches a kernel (dynamic parallelism) is not "
                        "supported",
                        configuration.record.file, configuration.record.line));
    }
    configuration.stream = the<Timeline>().validated(configuration.stream);
    // Held until the launch, so that no other host thread's configuration comes between.
    the<std::recursive_mutex>().lock();
    the<Configurations>().push_back(std::move(configuration));
}

Configuration takeConfiguration() {
    Configuration configuration = std::move(the<Configurations>().back());
    the<Configurations>().pop_back();
    the<std::recursive_mutex>().unlock();
    return configuration;
}

// A rewritten kernel only passes on the addresses of its parameters, so it can be called without
// any when the configuration has the values. Returns false if the function was no kernel.
bool callKernel(const void* function, Configuration configuration, Running caller) {
    if (function == nullptr) return false;
    const std::size_t waiting = the<Configurations>().size();
    configure(std::move(configuration), caller);
    reinterpret_cast<void (*)()>(const_cast<void*>(function))();
    if (the<Configurations>().size() == waiting) return true;
    takeConfiguration();
    return false;
}

}  // namespace

KernelAttributes* attributesOf(const void* function) {
    KernelAttributes* attributes = nullptr;
    callKernel(function, {.inquiry = &attributes}, Running::host);
    return attributes;
}

}  // namespace sim

void cuda_sim::configureLaunch(const char* file, int line, dim3 grid, dim3 block,
                               size_t sharedBytes, cudaStream_t stream) {
    const sim::ApiCall call;
    sim::configure(
        {{.file = file, .line = line, .grid = grid, .block = block, .sharedBytes = sharedBytes},
         stream},
        call.caller());
}

cudaError_t cuda_sim::launchWithArray(const char* file, int line, const void* kernel, dim3 grid,
                                      dim3 block, void** arguments, size_t sharedBytes,
                                      cudaStream_t stream, bool isCooperative) {
    const sim::ApiCall call;
    const sim::LaunchRecord record{
        .file = file, .line = line, .grid = grid, .block = block, .sharedBytes = sharedBytes};
    if (!sim::callKernel(kernel, {record, stream, arguments, isCooperative}, call.caller()))
        return sim::fail(cudaErrorInvalidDeviceFunction);
    return sim::the<sim::Launches>().latest.refused ? cudaPeekAtLastError() : sim::deviceFault();
}

void cuda_sim::launch(const Kernel& kernel) {
    const sim::ApiCall call;
    if (!sim::the<sim::Configurations>().empty())
        return sim::launch(kernel, sim::takeConfiguration());
    sim::report({.kind = sim::Kind::badLaunch,
                 .reason = sim::Reason::noConfiguration,
                 .message = fmt::format("{} is called like an ordinary function", kernel.name),
                 .kernel = kernel.name});
    sim::fail(cudaErrorInvalidConfiguration);
}
