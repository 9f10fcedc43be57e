#include "checks/kernel_checker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/barriers.hpp"
#include "runtime/errors.hpp"
#include "runtime/modules.hpp"
#include "runtime/timeline.hpp"
#include "runtime/variables.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

// A thread that strays further is stopped, before it touches page after page.
constexpr std::ptrdiff_t kFarOutside = 16 << 20;

// Past this many bad accesses in a launch, each thread stops at its first: the rest would only be
// slow.
constexpr std::uint64_t kEnoughFaults = 10'000'000;

// g++ says that an access has 8 or 16 bytes only if its type is aligned to 8. Clang copies vectors
// and structures alike, so nothing can be told from their size.
bool isMisaligned(const Buffer& buffer, const Access& access) {
#ifdef __clang__
    const std::size_t widest = 4;
#else
    const std::size_t widest = holdsFloats(buffer) ? 16 : 8;
#endif
    return access.isScalar && buffer.offsetOf(access.address) % std::min(access.bytes, widest) != 0;
}

}  // namespace

// ---- The course of a launch

void KernelChecker::startLaunch(const cuda_sim::Kernel& kernel, LaunchRecord& record) {
    kernel_ = &kernel;
    record_ = &record;
    closure_ = {static_cast<const std::byte*>(kernel.closure), kernel.closureBytes};
    staticSharedBytes_ = faults_ = 0;
    overruns_ = {};
    races_.startLaunch();
    checkArguments();
    profiler_ = kernel.mode == cuda_sim::Mode::profiled ? &the<Profiler>() : nullptr;
    if (profiler_ != nullptr) profiler_->startLaunch(record);
    noteProgress();
}

void KernelChecker::checkArguments() {
    for (const cuda_sim::Argument& argument : kernel_->arguments) {
        Buffer* buffer = arena.find(argument.pointer);
        if (buffer == nullptr) continue;
        if (buffer->parameter == nullptr) buffer->parameter = argument.name;
        if (buffer->element.bytes == 0) buffer->element = argument.element;
        if (!buffer->isVariable || buffer->addressTaken || buffer->hostCanUse()) continue;

        Finding finding{.kind = Kind::hostPointerInKernel,
                        .reason = Reason::deviceVariable,
                        .message = fmt::format("{} is passed from the host", describe(*buffer)),
                        .where = {record_->file, record_->line},
                        .kernel = kernel_->name};
        report(std::move(finding), buffer);
    }
}

void KernelChecker::finishLaunch() {
    for (const cuda_sim::Argument& argument : kernel_->arguments) {
        if (Buffer* buffer = arena.find(argument.pointer)) buffer->parameter = nullptr;
    }
    overruns_.explain();
    record_->sharedBytes += staticSharedBytes_;
    if (staticSharedBytes_ > kCard.sharedMemPerBlock) {
        report({.kind = Kind::badLaunch,
                .reason = Reason::tooMuchSharedMemory,
                .message = fmt::format("{} declares {} of shared memory, over the limit of {}",
                                       kernel_->name, counted(staticSharedBytes_, "byte"),
                                       grouped(kCard.sharedMemPerBlock)),
                .finerAdvice = advice::kLargeTiles,
                .kernel = kernel_->name});
    }
}

void KernelChecker::startBlock() {
    races_.startBlock();
    blockLostThreads_ = false;
    for (Buffer* shared : the<StandingShared>())
        fillWords(shared->data, shared->bytes, kUnwrittenOnDevice);
}

void KernelChecker::claimShared(Buffer& shared) {
    if (shared.lastBlock == races_.blockStart()) return;
    if (shared.lastBlock < races_.launchStart()) staticSharedBytes_ += shared.bytes;
    shared.lastBlock = races_.blockStart();
    fillWords(shared.data, shared.bytes, kUnwrittenOnDevice);
}

void KernelChecker::enterThread(unsigned thread, std::span<const std::byte> stack) {
    thread_ = thread;
    stack_ = stack;
    threadHasFault_ = threadHadTimeSlice_ = false;
    lastStores_[thread] = nullptr;
    accumulation_.forget();
    races_.enterThread(thread);
    if (profiler_ != nullptr) profiler_->enterThread(thread);
    if (spendWork()) enforceLimits();
}

void KernelChecker::leaveThread(bool finished) {
    judgeLastStore();
    if (!finished) return;
    noteProgress();
    if (profiler_ != nullptr) profiler_->finishThread();
}

void KernelChecker::pauseWarp() {
    if (profiler_ != nullptr) profiler_->replayWarp();
}

void KernelChecker::passBarrier(std::span<const void* const> sites) {
    if (!blockLostThreads_) checkBarrier(sites, lastStores_);
    races_.passBarrier();
    ++record_->barriers;
}

void KernelChecker::passWarpMeeting(unsigned warp, unsigned lanes, unsigned missing,
                                    const void* site) {
    if (missing != 0) reportMissingLanes(warp, lanes, missing, site);
    races_.passWarpMeeting(warp, lanes);
}

void KernelChecker::endTimeSlice() {
    enforceLimits();
    if (std::exchange(threadHadTimeSlice_, true)) yieldThread();
}

void KernelChecker::stopThread(cudaError_t error) {
    faultDevice(error);
    blockLostThreads_ = true;
    for (const cuda_sim::Argument& argument : kernel_->arguments) {
        if (Buffer* buffer = arena.find(argument.pointer)) buffer->failedLaunchLine = record_->line;
    }
    abandonThread();
}

void KernelChecker::countFault() {
    if (++faults_ > kEnoughFaults) stopThread(cudaSuccess);
}

// ---- Accesses

void KernelChecker::check(const Access& access) {
    Buffer* buffer = arena.find(access.address);
    if (buffer == nullptr) {
        if (!isThreadsOwn(access.address)) checkStray(access);
    } else if (access.isWrite) {
        write(*buffer, access);
    } else {
        read(*buffer, access);
    }
}

void KernelChecker::read(Buffer& buffer, const Access& access) {
    if (!isPlainlyValid(buffer, access) && !checkValid(buffer, access)) return;
    const std::uint32_t word = wordAt(access.address - buffer.offsetOf(access.address) % 4);
    if (looksUnwritten(word)) checkWritten(buffer, access, word);
    if (profiler_ != nullptr) profiler_->record(buffer, access);
    countLoad(buffer, access.bytes);
    if (buffer.space != Space::constant) races_.read(buffer, access);
}

void KernelChecker::write(Buffer& buffer, const Access& access) {
    judgeLastStore();
    if (!isPlainlyValid(buffer, access) && !checkValid(buffer, access)) return;
    countStore(buffer, access);
    races_.write(buffer, access);
    lastStoreBuffer_ = &buffer;
    lastStore_ = access;
}

void KernelChecker::atomic(const void* address, std::size_t bytes, cuda_sim::Atomic kind,
                           const void* site) {
    const Access access{static_cast<const std::byte*>(address), bytes, true, site};
    if (spendWork()) enforceLimits();
    judgeLastStore();
    Buffer* buffer = arena.find(address);
    if (buffer == nullptr) return checkStray(access);
    if (!isPlainlyValid(*buffer, access) && !checkValid(*buffer, access)) return;
    if (kind != cuda_sim::Atomic::exchange && isUnwritten(wordAt(address))) {
        checkWritten(*buffer, {access.address, bytes, false, site}, wordAt(address));
    }
    countStore(*buffer, access);
    races_.atomic(*buffer, access, kind);
}

void KernelChecker::countStore(Buffer& buffer, const Access& access) {
    if (profiler_ != nullptr) profiler_->record(buffer, access);
    ++(buffer.space == Space::shared ? record_->sharedStores : record_->globalStores);
    if (buffer.hostCanUse()) buffer.busyUntil = the<Timeline>().latest();
    lastStores_[thread_] = access.site;
    accumulation_.noteWrite(access);
}

// A hook runs before its access, so a stored value can be seen only at the next one.
void KernelChecker::judgeLastStore() {
    Buffer* buffer = std::exchange(lastStoreBuffer_, nullptr);
    if (buffer == nullptr) return;
    races_.judgeLastWrite();
    // A tile may be stored whole with only a part of it set, but a result may not.
    if (buffer->space != Space::shared && takeUnsetValue(*buffer, lastStore_)) {
        const SimulatorScope scope;
        reportUnsetValue(*buffer, lastStore_);
    }
}

// Returns whether the access is within memory that the kernel may use.
bool KernelChecker::checkValid(Buffer& buffer, const Access& access) {
    const SimulatorScope scope;
    if (!buffer.deviceCanUse()) {
        reportHostPointer(access, buffer.parameter);
        faultDevice(cudaErrorIllegalAddress);
    } else if (buffer.freed) {
        reportFreed(buffer, access);
    } else if (!buffer.holds(access.address, access.bytes)) {
        overruns_.note(buffer, access, reportOutOfBounds(buffer, access));
    } else {
        if (!isMisaligned(buffer, access)) return true;
        reportMisaligned(buffer, access);
        faultDevice(cudaErrorMisalignedAddress);
        return true;
    }
    const std::ptrdiff_t offset = buffer.offsetOf(access.address);
    if (offset < -kFarOutside || offset > static_cast<std::ptrdiff_t>(buffer.bytes) + kFarOutside) {
        stopThread(cudaErrorIllegalAddress);
    }
    countFault();
    return false;
}

// `word` looks unwritten. A wide load counts only if all of it is, since structures have padding.
void KernelChecker::checkWritten(Buffer& buffer, const Access& access, std::uint32_t word) {
    if (word == kUnsetFloat && !holdsFloats(buffer)) return;
    for (std::size_t offset = 4; offset + 4 <= access.bytes; offset += 4) {
        if (wordAt(access.address + offset) != word) return;
    }
    const std::size_t cell = buffer.offsetOf(access.address) >> buffer.history.cellShift();
    const Tick since = buffer.space == Space::shared ? races_.blockStart() : kLongAgo;
    if (buffer.history.lastWrite(cell).tick >= since) return;

    const SimulatorScope scope;
    accumulation_.noteUnwrittenRead(access, reportUnwritten(&buffer, access, Severity::error));
    countFault();
}

// The address is in no buffer, and not on the thread's stack.
void KernelChecker::checkStray(const Access& access) {
    const SimulatorScope scope;
    const cuda_sim::Argument* argument = nearestHostArgument(access.address);
    const Module* module = moduleAt(access.address);
    if (module != nullptr && argument == nullptr && !isPassedFromHost(access.address)) {
        // Constants live here, and so do the references that simcc makes of device variables.
        if (access.address >= module->variables && access.bytes != sizeof(void*))
            reportHostVariable(access);
        return;
    }
    if (arena.contains(access.address)) {
        reportAt(access.site, Kind::outOfBounds, Severity::error, [&](Finding& finding) {
            finding.reason = Reason::wildIndex;
            finding.access = access.action();
            finding.message = fmt::format("{} far outside every buffer", access.verb());
        });
        stopThread(cudaErrorIllegalAddress);
    }
    reportHostPointer(access, argument != nullptr ? argument->name : nullptr);
    faultDevice(cudaErrorIllegalAddress);
    noteThreadFault();
    // Reading the host's memory does no harm, and lets the thread show its other faults.
    if (access.isWrite || isNull(access.address) || isUnset(access.address)) {
        stopThread(cudaErrorIllegalAddress);
    }
    countFault();
}

// Whether a structure among the arguments points to a global array at or before this address.
bool KernelChecker::isPassedFromHost(const void* address) const {
    for (std::size_t offset = 0; offset + sizeof(void*) <= closure_.size();
         offset += sizeof(void*)) {
        const void* pointer = nullptr;
        std::memcpy(&pointer, &closure_[offset], sizeof pointer);
        if (pointer >= moduleAt(address)->variables && pointer <= address) return true;
    }
    return false;
}

// The pointer argument that this address most likely comes from.
const cuda_sim::Argument* KernelChecker::nearestHostArgument(const void* address) const {
    constexpr std::uintptr_t kReach = 1 << 30;
    const cuda_sim::Argument* nearest = nullptr;
    for (const cuda_sim::Argument& argument : kernel_->arguments) {
        const std::uintptr_t distance = reinterpret_cast<std::uintptr_t>(address) -
                                        reinterpret_cast<std::uintptr_t>(argument.pointer);
        const bool fits = argument.isPointer && distance < kReach &&
                          moduleAt(argument.pointer) == moduleAt(address);
        if (fits && (nearest == nullptr || argument.pointer > nearest->pointer))
            nearest = &argument;
    }
    return nearest;
}

}  // namespace sim
