#include "experiment.hpp"

#include <algorithm>
#include <cmath>

#include "core/distance.hpp"
#include "core/random.hpp"
#include "core/stopwatch.hpp"
#include "device/backend.hpp"
#include "device/estimate.hpp"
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
    cpuMilliseconds_ = medianOnHostClock([&] {
        if (operation_ == Operation::Add)
            MatrixAdd(left_.data(), right_.data(), cpuResult_.data(), n_, p_);
        else
            MatrixMult(left_.data(), right_.data(), cpuResult_.data(), n_);
    });
    measurement.measured = {*cpuMilliseconds_};
    return measurement;
}

Measurement Experiment::onGpu(dim3 block) {
    const auto add = [&](auto... arguments) { launchMatrixAdd(arguments..., block); };
    const auto multiply = [&](const float* M1, const float* M2, float* Mout, int n, int /*p*/) {
        launchMatrixMult(M1, M2, Mout, n, n, n, block);
    };
    const auto time = [&](auto... matrices) { return timeMatrixMult(matrices..., n_, block); };
    Measurement measurement =
        operation_ == Operation::Add ? run("naive", add, nullptr) : run("naive", multiply, time);
    measurement.block = block;
    return measurement;
}

Measurement Experiment::onGpu(const std::string& variant, const ProductLaunch& launch) {
    const auto multiply = [&](const float* M1, const float* M2, float* Mout, int n, int /*p*/) {
        launch(M1, M2, Mout, n, n, n);
    };
    return run(variant, multiply, nullptr);
}

Experiment::Job Experiment::prepare(const Launch& launch, const Timer& timer) {
    using Buffer = DeviceBuffer<float>;
    return {
        launch, timer, n_, p_, Buffer(left_.values), Buffer(right_.values), Buffer(result_.size())};
}

Measurement Experiment::run(const std::string& variant, const Launch& launch, const Timer& timer) {
    Measurement measurement{operation_, variant, n_, p_};
    const bool isComputed =
        !kSimulated || operation_ == Operation::Add || n_ <= kMaxSimulatedProduct;
    if (!isComputed) {
        const Measurement proof = prove(launch);
        measurement.error = proof.error;
        if (!proof.right() || !proof.estimated) return measurement;
    }

    Job job = prepare(launch, timer);
    if (isEstimating()) estimate(job, measurement);
    if (isComputed) {
        // All ones is a NaN, so an unwritten cell can't pass.
        checkCuda(cudaMemset(job.result.data(), 0xFF, job.result.size() * sizeof(float)),
                  "clearing the result");
        isEstimating() ? simulate(job, measurement) : measure(job, measurement);
    }
    for (std::optional<Times>* times : {&measurement.measured, &measurement.estimated})
        if (*times && cpuMilliseconds_ && measurement.right())
            (*times)->speedup = *cpuMilliseconds_ / (*times)->milliseconds;
    return measurement;
}

void Experiment::measure(Job& job, Measurement& measurement) {
    job.launchOnce();  // also the warm-up
    finishKernels();
    copyToHost(result_.data(), job.result.data(), job.result.size());
    const double firstError = error();

    const double milliseconds = medianOf([&] {
        return job.timer ? job.timer(job.left.data(), job.right.data(), job.result.data())
                         : deviceMilliseconds([&] { job.launchOnce(); });
    });
    const double withCopies =
        medianOnHostClock([&] { copyAround(job, [&] { job.launchOnce(); }); });
    finishKernels();
    measurement.measured = {milliseconds, withCopies};
    measurement.error = std::max(firstError, error());
}

void Experiment::estimate(Job& job, Measurement& measurement) {
    const std::optional<KernelEstimate> kernels = estimateKernels([&] { job.launchOnce(); });
    if (!kernels) return;  // the CPU reference stands in
    Times times{kernels->milliseconds};
    if (job.timer) {
        estimateMilliseconds([&] {
            times.milliseconds = job.timer(job.left.data(), job.right.data(), job.result.data());
        });
    }
    times.withCopies = estimateMilliseconds([&] { copyAround(job, [] {}); }) +
                       (operation_ == Operation::Add ? 0 : kernels->milliseconds);
    finishKernels();
    measurement.estimated = times;
    measurement.limit = kernels->limit;
    measurement.cause = kernels->cause;
}

// Events show estimates here, so the simulator's own time is taken on the host's clock.
void Experiment::simulate(Job& job, Measurement& measurement) {
    const double milliseconds = medianOnHostClock([&] { job.launchOnce(); });
    finishKernels();
    copyToHost(result_.data(), job.result.data(), job.result.size());
    const double firstError = error();

    const double withCopies = medianOnHostClock([&] { copyAround(job, [] {}); }) +
                              (operation_ == Operation::Add ? 0 : milliseconds);
    finishKernels();
    measurement.measured = {milliseconds, withCopies};
    measurement.error = std::max(firstError, error());
}

Measurement Experiment::prove(const Launch& launch) const {
    const auto start = [](const Tensor& matrix) {
        Tensor small(matrix.name, {kProofSide, kProofSide});
        std::copy_n(matrix.data(), small.size(), small.data());
        return small;
    };
    Tensor left = start(left_), right = start(right_);
    return Experiment(operation_, left, right).run("", launch, nullptr);
}

// The student's addOnGpu makes a sum's whole trip, with its own launch.
void Experiment::copyAround(Job& job, const std::function<void()>& kernel) {
    if (operation_ == Operation::Add)
        return addOnGpu(left_.data(), right_.data(), result_.data(), n_, p_);
    copyToDevice(job.left.data(), left_.data(), left_.size());
    copyToDevice(job.right.data(), right_.data(), right_.size());
    kernel();
    copyToHost(result_.data(), job.result.data(), result_.size());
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
