#include "checks/launch_checker.hpp"

#include <fmt/format.h>

#include "checks/report.hpp"
#include "checks/stream_races.hpp"
#include "runtime/debugger.hpp"
#include "runtime/timeline.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

constexpr std::uint64_t kWorkBeforeBetting = 1 << 18;
// Saving this many bytes takes as long as checking one access.
constexpr std::uint64_t kBytesSavedPerStep = 8;

// What a tentative run can change. Its findings stay, since the next run comes to them again.
class Checkpoint {
public:
    Checkpoint(const Grid& grid, const KernelChecker& checker, const std::vector<Buffer*>& outputs)
        : block_(grid.started()), traffic_(checker.traffic) {
        for (Buffer* buffer : outputs) {
            saved_.push_back({buffer,
                              {buffer->data, buffer->data + buffer->bytes},
                              buffer->history.copy(buffer->bytes)});
            buffer->history.reads(buffer->bytes);  // no table may appear while several cores run
        }
        for (const Finding& finding : allFindings()) counts_.push_back(finding.count);
    }

    void restore(Grid& grid, KernelChecker& checker) {
        grid.rewind(block_);
        checker.traffic = traffic_;
        for (auto& [buffer, contents, history] : saved_) {
            std::ranges::copy(contents, buffer->data);
            buffer->history = std::move(history);
        }
        counts_.resize(allFindings().size());
        auto count = counts_.begin();
        for (Finding& finding : allFindings()) finding.count = *count++;
    }

private:
    struct Saved {
        Buffer* buffer;
        std::vector<std::byte> contents;
        History history;
    };

    std::uint64_t block_;
    Traffic traffic_;
    std::vector<Saved> saved_;
    std::vector<std::uint64_t> counts_;
};

void meetArguments(const Launch& launch) {
    for (const PointerArgument& argument : launch.pointers) {
        Buffer* buffer = arena.find(argument.pointer);
        if (buffer == nullptr) continue;
        if (buffer->parameter == nullptr) buffer->parameter = argument.name;
        if (buffer->element.bytes == 0) buffer->element = argument.element;
        if (!buffer->isVariable || buffer->addressTaken || buffer->hostCanUse()) continue;

        Finding finding{.kind = Kind::hostPointerInKernel,
                        .reason = Reason::deviceVariable,
                        .message = fmt::format("{} is passed from the host", describe(*buffer)),
                        .where = {launch.record.file, launch.record.line},
                        .kernel = launch.kernel.name};
        report(std::move(finding), buffer);
    }
}

void forgetArguments(const Launch& launch) {
    for (const PointerArgument& argument : launch.pointers) {
        if (Buffer* buffer = arena.find(argument.pointer)) buffer->parameter = nullptr;
    }
}

void checkStaticSharedMemory(const Launch& launch) {
    const std::size_t bytes = launch.attributes.staticSharedBytes;
    if (bytes <= kCard.sharedMemPerBlock) return;
    report({.kind = Kind::badLaunch,
            .reason = Reason::tooMuchSharedMemory,
            .message = fmt::format("{} declares {} of shared memory, over the limit of {}",
                                   launch.kernel.name, counted(bytes, "byte"),
                                   grouped(kCard.sharedMemPerBlock)),
            .finerAdvice = advice::kLargeTiles,
            .kernel = launch.kernel.name});
}

}  // namespace

void LaunchChecker::run(Grid& grid) {
    const Launch& launch = grid.launch;
    meetArguments(launch);
    checker_.startLaunch(grid);
    if (debugger != nullptr) debugger->startLaunch(launch);
    the<Timeline>().latest().code = reinterpret_cast<const void*>(launch.kernel.runThread);

    if (tracer != nullptr) runAlone(grid, tracer->blocksToRunAlone());

    const std::uint64_t start = workDoneSoFar();
    const auto isLong = [&] { return workDoneSoFar() - start >= kWorkBeforeBetting; };
    if (grid.runInOrder(&checker_, isLong)) {
        if (isWorthBetting(grid, workDoneSoFar() - start)) runTentatively(grid);
        grid.runInOrder(&checker_);
    }

    if (debugger != nullptr) debugger->finishLaunch();
    forgetArguments(launch);
    the<Launches>().indexRemark = checker_.indexUse.remark();
    if (tracer != nullptr) tracer->finishLaunch(checker_.indexUse);
    checker_.races.finishLaunch(the<Launches>().indexRemark);
    checker_.overruns.explain();
    launch.record += checker_.traffic;
    checkStaticSharedMemory(launch);
}

void LaunchChecker::transfer(Buffer& buffer, const void* address, std::size_t bytes, bool isWrite) {
    const Work& work = the<Timeline>().latest();
    if (work.lastTick < work.firstTick) checker_.races.order.startWork();
    checkTransfer(buffer, {static_cast<const std::byte*>(address), bytes, isWrite, nullptr, false});
}

void LaunchChecker::runAlone(Grid& grid, const std::vector<std::uint64_t>& blocks) {
    if (blocks.empty()) return;
    for (const std::uint64_t block : blocks) {
        grid.rewind(block);
        grid.runInOrder(&checker_, [] { return true; });
    }
    tracer->finishLaunch(checker_.indexUse);
    finishAbruptly();
}

// ---- Long launches

std::vector<Buffer*> LaunchChecker::outputs() const {
    std::vector<Buffer*> buffers = arena.liveBuffers();
    std::erase_if(buffers, [&](const Buffer* buffer) {
        return buffer->space == Space::shared ||
               buffer->history.newestWrite < checker_.races.order.workStart();
    });
    return buffers;
}

// A profile or a trace cannot be undone, and later work in another stream may race with any read.
bool LaunchChecker::isWorthBetting(const Grid& grid, std::uint64_t work) const {
    if (grid.launch.kernel.mode == cuda_sim::Mode::profiled || tracer != nullptr) return false;
    if (grid.launch.isCooperative || debugger != nullptr) return false;
    if (!the<Timeline>().hasOneStream() || grid.size() < 2 * grid.started()) return false;
    std::uint64_t bytes = 0;
    for (const Buffer* buffer : outputs()) bytes += buffer->bytes;
    return bytes / kBytesSavedPerStep / (grid.size() / grid.started()) < work;
}

void LaunchChecker::runTentatively(Grid& grid) {
    grid.isTentative = true;
    while (true) {
        // A limit on work must stop the program at the same place on any number of cores.
        const bool together = grid.canRunTogether() && the<Settings>().workLimit == 0;
        Checkpoint checkpoint(grid, checker_, outputs());
        if (together ? runOnAllCores(grid) : grid.runInOrder(&checker_)) break;
        checkpoint.restore(grid, checker_);
        if (Buffer* output = std::exchange(checker_.lateOutput, nullptr)) {
            output->history.writes(output->bytes);
            output->history.newestWrite = checker_.races.order.workStart();
        } else if (together) {
            grid.stayInOrder();
        } else {
            break;  // it came to something that cannot be undone
        }
    }
    grid.isTentative = false;
}

bool LaunchChecker::runOnAllCores(Grid& grid) {
    std::vector<KernelChecker> copies(coreCount(), checker_);
    std::vector<Observer*> observers;
    for (KernelChecker& copy : copies) {
        copy.traffic = {};
        copy.races.moveToCore(observers.size());
        observers.push_back(&copy);
    }
    const bool succeeded = grid.runTogether(observers);
    for (const KernelChecker& copy : copies) {
        checker_.races.order.catchUpWith(copy.races.order);
        if (succeeded) checker_.absorb(copy);
        if (copy.lateOutput != nullptr) checker_.lateOutput = copy.lateOutput;
    }
    return succeeded;
}

}  // namespace sim
