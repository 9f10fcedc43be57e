#include "experiment.hpp"

#include <algorithm>
#include <cmath>

#include "core/distance.hpp"
#include "core/random.hpp"
#include "core/stopwatch.hpp"
#include "device/backend.hpp"
#include "device/buffer.hpp"
#include "device/timer.hpp"
#include "exercises/exercises.hpp"

namespace lab::matrix {
namespace {

// Repeats a timing while that is quick, since one short run says little.
double medianOf(const std::function<double()>& timing) {
    constexpr std::size_t kMostRuns = kSimulated ? 1 : 9;
    constexpr double kMostSeconds = 0.5;
    const Stopwatch spent;
    std::vector<double> runs = {timing()};
    while (runs.size() < kMostRuns && spent.seconds() < kMostSeconds) runs.push_back(timing());
    std::ranges::sort(runs);
    return runs[runs.size() / 2];
}

double medianOnHostClock(const std::function<void()>& work) {
    return medianOf([&] {
        const Stopwatch stopwatch;
        work();
        return stopwatch.milliseconds();
    });
}

}  // namespace

Experiment::Experiment(Operation operation, Tensor& left, Tensor& right)
    : operation_(operation),
      left_(left),
      right_(right),
      n_(left.shape[0]),
      p_(left.shape[1]),
      result_(operation == Operation::Add ? "sum" : "product", left.shape) {}

Measurement Experiment::onCpu() {
    cpuResult_.assign(result_.size(), NAN);
    Measurement measurement{operation_, "cpu", n_, p_};
    measurement.milliseconds = medianOnHostClock([&] {
        if (operation_ == Operation::Add)
            MatrixAdd(left_.data(), right_.data(), cpuResult_.data(), n_, p_);
        else
            MatrixMult(left_.data(), right_.data(), cpuResult_.data(), n_);
    });
    cpuMilliseconds_ = measurement.milliseconds;
    return measurement;
}

Measurement Experiment::onGpu(dim3 block) {
    Measurement measurement;
    if (operation_ == Operation::Add) {
        const auto add = [&](auto... matrices) { launchMatrixAdd(matrices..., n_, p_, block); };
        measurement = measure("naive", add, nullptr);
    } else {
        measurement = measure(
            "naive", [&](auto... matrices) { launchMatrixMult(matrices..., n_, n_, n_, block); },
            [&](auto... matrices) { return timeMatrixMult(matrices..., n_, block); });
    }
    measurement.block = block;
    return measurement;
}

Measurement Experiment::onGpu(const std::string& variant, const ProductLaunch& launch) {
    return measure(
        variant, [&](auto... matrices) { launch(matrices..., n_, n_, n_); }, nullptr);
}

Measurement Experiment::measure(const std::string& variant, const Launch& launch,
                                const Timer& timer) {
    DeviceBuffer<float> left(left_.values);
    DeviceBuffer<float> right(right_.values);
    std::ranges::fill(result_.values, NAN);  // an unwritten cell can't pass
    DeviceBuffer<float> result(result_.values);
    const auto launchOnce = [&] { launch(left.data(), right.data(), result.data()); };

    Measurement measurement{operation_, variant, n_, p_};
    launchOnce();  // also the warm-up
    finishKernels();
    copyToHost(result_.data(), result.data(), result.size());
    measurement.error = error();

    measurement.milliseconds = medianOf([&] {
        return timer ? timer(left.data(), right.data(), result.data())
                     : deviceMilliseconds(launchOnce);
    });
    if (cpuMilliseconds_) measurement.speedup = *cpuMilliseconds_ / measurement.milliseconds;

    measurement.withCopies = medianOnHostClock([&] {
        if (operation_ == Operation::Add)
            return addOnGpu(left_.data(), right_.data(), result_.data(), n_, p_);
        copyToDevice(left.data(), left_.data(), left.size());
        copyToDevice(right.data(), right_.data(), right.size());
        launchOnce();
        copyToHost(result_.data(), result.data(), result.size());
    });
    finishKernels();
    measurement.error = std::max(*measurement.error, error());
    return measurement;
}

double Experiment::error() const {
    if (cpuMilliseconds_) return relativeError(result_.values, cpuResult_);

    const auto& values = result_.values;
    if (std::ranges::any_of(values, [](float value) { return std::isnan(value); })) return INFINITY;
    constexpr int kSampledCells = 1000;
    Random random(result_.size());
    std::vector<float> obtained;
    std::vector<double> expected;
    for (int i = 0; i < kSampledCells; ++i) {
        const int cell = random.integer(0, n_ * p_ - 1);
        obtained.push_back(values[cell]);
        expected.push_back(exactCell(cell));
    }
    return relativeError(obtained, expected);
}

double Experiment::exactCell(int cell) const {
    if (operation_ == Operation::Add) return double{left_.values[cell]} + right_.values[cell];
    double total = 0;
    for (int i = 0; i < n_; ++i)
        total += double{left_.values[cell / n_ * n_ + i]} * right_.values[i * n_ + cell % n_];
    return total;
}

}  // namespace lab::matrix
