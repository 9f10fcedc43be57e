#include "estimates/estimator.hpp"

#include <fmt/format.h>

#include <csignal>

#include "estimates/advice.hpp"
#include "runtime/context.hpp"
#include "runtime/timeline.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

constexpr std::size_t kEstimatesLogged = 10'000;
// Of one kernel in one shape, from one line. Past the first, only numbers tell launches apart.
constexpr int kMeasurementsByPointers = 8;
constexpr int kMostMeasurements = 128;
// From one line, in any shape. After so many, a launch is a routine step of a long loop.
constexpr int kThoroughMeasurements = 32;
constexpr double kRepeatsAffordable = 3;
constexpr double kAsLong = 1.05;
constexpr std::size_t kNumbersKept = 25;

bool isOnCard(const Buffer* buffer) { return buffer != nullptr && !buffer->hostCanUse(); }

std::vector<std::byte> withoutPointers(const Launch& launch) {
    std::vector<std::byte> bytes = launch.argumentBytes;
    auto value = launch.values.begin();
    for (const cuda_sim::Parameter& parameter : launch.kernel.parameters) {
        const std::ptrdiff_t place =
            static_cast<std::byte*>(*value++) - launch.argumentBytes.data();
        if (parameter.isPointer) std::fill_n(bytes.begin() + place, parameter.bytes, std::byte{});
    }
    return bytes;
}

double toMs(std::size_t bytes, double gbps) { return static_cast<double>(bytes) / gbps / 1e6; }

[[gnu::destructor(102)]] void writeEstimatesAtExit() {
    const SimulatorScope scope;
    if (workTimer == nullptr || the<Settings>().estimatesFile.empty()) return;
    writeEstimates(the<Settings>().estimatesFile, the<Estimator>());
}

}  // namespace

// Once some results are missing, a repeated launch is not worth running. A new one still is, as it
// may set up data that the time of a later one depends on.
double Estimator::affordableWork(bool isRoutine) const {
    if (effort != Effort::asAffordable) return effort == Effort::everything ? INFINITY : 0;
    const double each = the<Settings>().affordableWork;
    if (!isRoutine) return each;
    return isAllComputed ? kRepeatsAffordable * each - workOnRepeats_ : 0;
}

Estimator::Known Estimator::measure(Grid& grid, bool isRoutine, bool& isIntact) {
    BlockMeter meter(card, grid);
    grid.launch.runThread = grid.launch.kernel.countThread;
    const Sample sample =
        takeSample(grid, meter, {affordableWork(isRoutine), isRoutine, !uncomputed_.empty()});
    grid.launch.runThread = grid.launch.kernel.runThread;
    isIntact = sample.isIntact;

    const Prediction prediction = predict(card, sample, meter);
    Estimate estimate = explain(card, prediction, meter.lines);
    estimate.blocksMeasured = sample.blocksMeasured;
    if (const cuda_sim::Instruction* stray = meter.around.stray) {
        estimate.hasFault = true;
        estimate.doubt = fmt::format("Line {} goes outside {}.", stray->line,
                                     describe(*meter.around.strayBuffer));
    }
    Known known{estimate, sample.work(), meter.around.followsData};
    for (const auto& [buffer, traffic] : prediction.all.buffers) {
        if (traffic.read > 0) known.read.push_back(buffer);
        if (traffic.written > 0) known.written.push_back(buffer);
    }
    return known;
}

// What is worked out from results that were not computed is not computed either.
void Estimator::followMissingData(const Known& known, Estimate& estimate) {
    const bool readsMissing = std::ranges::any_of(
        known.read, [&](const Buffer* buffer) { return uncomputed_.contains(buffer); });
    if (readsMissing && known.followsData && !estimate.hasFault) {
        estimate.doubt =
            "Its time depends on its data, and the launch that should have written them was only "
            "sampled.";
    }
    if (readsMissing) estimate.isComputed = false;
    if (!estimate.isComputed) uncomputed_.insert(known.written.begin(), known.written.end());
}

void Estimator::run(Grid& grid) {
    const Launch& launch = grid.launch;
    const LaunchRecord& given = launch.record;
    const auto* kernel = reinterpret_cast<const void*>(launch.kernel.runThread);
    Memory& memory = memories_[{
        kernel, given.line,
        fmt::format("{} {} {}", shape(given.grid), shape(given.block), launch.dynamicSharedBytes)}];
    const bool mindsData = memory.measured < kMeasurementsByPointers;
    if (std::exchange(memory.copiesBefore, copiesToDevice_) != copiesToDevice_ && mindsData)
        memory.byArguments.clear();

    const std::vector<std::byte> arguments =
        mindsData ? launch.argumentBytes : withoutPointers(launch);
    const auto found = memory.byArguments.find(arguments);
    const bool isRepeat = found != memory.byArguments.end() || memory.measured >= kMostMeasurements;
    bool isIntact = true;
    const bool isRoutine =
        isRepeat || ++measurements_[{kernel, given.line}] > kThoroughMeasurements;
    if (!isRepeat) {
        ++memory.measured;
        memory.latest = memory.byArguments[arguments] = measure(grid, isRoutine, isIntact);
    }
    const Known& known = found != memory.byArguments.end() ? found->second : memory.latest;
    Estimate estimate = known.estimate;

    const bool isDone = grid.started() == grid.size();
    estimate.isComputed = isIntact && (isDone || known.work <= affordableWork(isRoutine));
    if (estimate.isComputed && !isDone) grid.runUnchecked();
    if (estimate.isComputed && isRoutine) workOnRepeats_ += known.work;
    if (effort == Effort::asAffordable) followMissingData(known, estimate);
    if (!estimate.isComputed && std::exchange(isAllComputed, false) &&
        effort == Effort::asAffordable && !the<Settings>().quiet) {
        std::fflush(stdout);
        fmt::print(
            stderr,
            "From here on the results are NOT computed: only a sample of the blocks of {} ran.\n",
            given.kernel);
    }

    estimate.kernel = given.kernel;
    estimate.file = absolutePath(given.file);
    estimate.line = given.line;
    estimate.grid = given.grid;
    estimate.block = given.block;
    estimate.number = given.number;
    record(estimate, kernel);

    Timeline& timeline = the<Timeline>();
    const double savedUs = timeline.isLatestQueued() ? card.launchUs - card.queuedLaunchUs : 0;
    timeline.spend(Engine::kernels, estimate.ms - savedUs / 1000, estimate.cardMs);
}

void Estimator::record(const Estimate& estimate, const void* kernel) {
    if (log.size() < kEstimatesLogged) log.push_back(estimate);
    const auto [entry, isNew] =
        siteNumbers_.try_emplace({kernel, estimate.file, estimate.line}, sites.size());
    LaunchSite& site = isNew ? sites.emplace_back() : sites[entry->second];
    const bool isComputed = site.longest.isComputed && estimate.isComputed;
    if (estimate.ms > kAsLong * site.longest.ms) site.numbers.clear();
    if (kAsLong * estimate.ms >= site.longest.ms && site.numbers.size() < kNumbersKept)
        site.numbers.push_back(estimate.number);
    if (!site.longest.hasFault && (estimate.hasFault || estimate.ms > site.longest.ms))
        site.longest = estimate;
    site.longest.isComputed = isComputed;
    site.totalMs += estimate.ms;
    ++site.launches;
}

// The driver takes pageable memory through a buffer of its own, and the host waits while it does.
void Estimator::copy(const Buffer* to, const Buffer* from, std::size_t bytes) {
    if (uncomputed_.contains(from) && to != nullptr)
        uncomputed_.insert(to);
    else if (to != nullptr && bytes == to->bytes)
        uncomputed_.erase(to);
    if (isOnCard(to) && isOnCard(from)) return fill(2 * bytes);
    if (!isOnCard(to) && !isOnCard(from)) return;
    const bool isUpload = isOnCard(to);
    const Buffer* host = isUpload ? from : to;
    const bool isPinned = host != nullptr && host->deviceCanUse();
    const double pageable = isUpload ? card.pageableToDeviceGbps : card.pageableToHostGbps;
    const double moving = toMs(bytes, isPinned ? card.pinnedGbps : pageable);
    const double ms = card.copyUs / 1000 + moving;

    Timeline& timeline = the<Timeline>();
    timeline.spend(isUpload || card.copyEngines < 2 ? Engine::toDevice : Engine::toHost, ms,
                   moving);
    if (!isPinned) timeline.holdHost();
    copyMs += ms;
    if (isUpload) ++copiesToDevice_;
}

void Estimator::refuseLaunch(const std::string& file, int line, const std::string& why) {
    refused.try_emplace({absolutePath(file), line}, why);
}

void Estimator::fill(std::size_t bytes) {
    const double moving = toMs(bytes, card.dramGbps);
    the<Timeline>().spend(Engine::kernels, card.queuedLaunchUs / 1000 + moving, moving);
}

// ---- <sim/estimates.hpp>

bool isEstimating() { return workTimer != nullptr; }

bool isChecking() { return checking; }

std::string estimatedCard() {
    const ApiCall call;
    return the<Estimator>().card.name;
}

void setEffort(Effort effort) {
    const ApiCall call;
    the<Estimator>().effort = effort;
}

void setSampleWork(double work) {
    const ApiCall call;
    the<Settings>().sampleWork = work;
}

std::vector<Estimate> takeEstimates() {
    const ApiCall call;
    return std::exchange(the<Estimator>().log, {});
}

double estimatedClockMs() {
    const ApiCall call;
    the<Timeline>().waitForAll();
    return the<Timeline>().host().ms;
}

}  // namespace sim

// Every estimated object calls this before its static constructors: at the start, or in dlopen.
extern "C" void cudaSimStartEstimates() {
    const sim::SimulatorScope scope;
    sim::workTimer = &sim::the<sim::Estimator>();
    // A program that tests its results with assert or an exception ends so, if they are missing.
    std::signal(SIGABRT, [](int /*number*/) { sim::writeEstimatesAtExit(); });
    // One that has used up its processor time leaves the estimates of the launches so far.
    if (sim::checking) return;  // the checks have their own use for that signal
    std::signal(SIGXCPU, [](int number) {
        sim::writeEstimatesAtExit();
        std::signal(number, SIG_DFL);
        std::raise(number);
    });
}
