// usage: runner STEM...      Calls one exercise for each case. See protocol.hpp.
#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "check/runner/arrays.hpp"
#include "check/runner/protocol.hpp"
#include "device/backend.hpp"
#include "exercise/table.hpp"

#ifdef LABS_SIMULATOR
#include <sim/inspect.hpp>
#endif

namespace lab::check {

void launchEmptyKernel();

namespace {

constexpr std::size_t kMaxCalls = 200;

// Writes each call to a stand-in as a line, in the form that calls.hpp describes.
class CallLog {
public:
    explicit CallLog(const Arrays& arrays) : arrays_(arrays) {}

    void add(const StandInCall& call) {
        if (++count_ > kMaxCalls) return;
        text_ += call.function;
        for (const Argument& argument : call.arguments) text_ += " " + describe(argument, call);
        text_ += '\n';
        for (const Argument& argument : call.arguments)
            if (argument.kind == Argument::Output) lastWriter_[argument.pointer] = count_;
    }

    const std::string& text() const { return text_; }

private:
    std::string describe(const Argument& argument, const StandInCall& call) {
        if (argument.kind == Argument::Number) return fmt::format("{}", argument.number);
        if (argument.kind == Argument::Block) return fmt::format("block:{}", argument.number);
        for (const Argument& other : call.arguments)
            if (argument.kind == Argument::Output && other.kind == Argument::Input &&
                other.pointer == argument.pointer)
                return "same";
        const std::string name = arrays_.nameAt(argument.pointer);
        return name.empty() ? fmt::format("@{}", lastWriter_[argument.pointer]) : name;
    }

    const Arrays& arrays_;
    std::map<const void*, std::size_t> lastWriter_;
    std::size_t count_ = 0;
    std::string text_;
};

Tensor takeLaunches() {
    std::vector<Launch> launches;
#ifdef LABS_SIMULATOR
    const auto floats = [](dim3 d) { return std::array{float(d.x), float(d.y), float(d.z)}; };
    for (const sim::LaunchRecord& record : sim::takeLaunches()) {
        const bool tooLarge = record.refused && record.refusedFor != sim::Reason::emptyGrid &&
                              record.refusedFor != sim::Reason::emptyBlock;
        launches.push_back({floats(record.grid), floats(record.block), float(tooLarge),
                            float(record.globalLoads), float(record.globalStores),
                            float(record.sharedLoads), float(record.constantLoads),
                            float(record.widestLoad)});
    }
#endif
    Tensor table(kLaunches, {static_cast<int>(launches.size()), kLaunchFields});
    if (!launches.empty()) std::memcpy(table.data(), launches.data(), table.size() * sizeof(float));
    return table;
}

std::string callExercise(Arrays& arrays, CallLog& log) {
    const std::string& exercise = arrays.text("exercise");
    const std::string needs = " " + arrays.text("needs") + " ";
    allowStandIns([&](const StandInCall& call) {
        if (needs.find(fmt::format(" {} ", call.exercise)) == std::string::npos) return false;
        log.add(call);
        launchEmptyKernel();
        return true;
    });
    try {
        srand(static_cast<unsigned>(arrays.setting("seed")));
        exerciseCalls().at(exercise)(arrays);
    } catch (const MissingExercise& missing) {
        if (missing.exercise() == exercise)
            return missing.lack() == Lack::Unwritten ? kTodo : kUndefined;
        return fmt::format("it calls exercise {}, which this one may not lean on",
                           missing.exercise());
    } catch (const std::exception& error) {
        return fmt::format("it threw an exception: {}", error.what());
    }
    if (kSimulated) return kReturned;  // what went wrong is among the findings
    const cudaError_t launched = cudaGetLastError();
    const cudaError_t ran = cudaDeviceSynchronize();
    if (ran != cudaSuccess) return fmt::format("the GPU reports: {}", cudaGetErrorString(ran));
    return launched == cudaSuccess ? kReturned : kRefused;
}

// An error-checking macro calls exit() at a refused launch, and the judge must still hear of that.
std::string unfinishedCase;

void reportLaunchesAtExit() {
    if (unfinishedCase.empty()) return;
    writeSafetensors(unfinishedCase + ".out", {{takeLaunches()}, {{"outcome", ""}, {"calls", ""}}});
}

void runCase(const std::string& stem) {
    Arrays arrays(readSafetensors(stem + ".in"));
    if (!std::freopen((stem + ".txt").c_str(), "w", stdout)) std::abort();
#ifdef LABS_SIMULATOR
    sim::skipKernelBodies(arrays.text("launches only") == "yes");
#endif
    CallLog log(arrays);
    unfinishedCase = stem;
    const std::string outcome = callExercise(arrays, log);
    unfinishedCase.clear();
    cudaDeviceSynchronize();
    std::fflush(stdout);

    TensorFile result{arrays.collect(), {{"outcome", outcome}, {"calls", log.text()}}};
    result.tensors.push_back(takeLaunches());
    writeSafetensors(stem + ".out", result);
}

}  // namespace
}  // namespace lab::check

int main(int argc, char** argv) {
    try {
        lab::requireDevice();
        std::atexit(lab::check::reportLaunchesAtExit);
        for (const char* stem : std::span(argv + 1, argc - 1)) lab::check::runCase(stem);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
