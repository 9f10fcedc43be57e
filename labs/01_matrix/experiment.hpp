// One operation on one pair of random matrices: run on the CPU and the GPU, verified and timed.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <optional>
#include <string>

#include "core/tensor.hpp"
#include "device/buffer.hpp"

namespace lab::matrix {

enum class Operation { Add, Mult };

// A larger product would take the simulator minutes. Its time is estimated, and a small one is
// computed in its place.
constexpr int kMaxSimulatedProduct = 2048;
constexpr int kProofSide = 200;

struct Times {
    double milliseconds = 0;  // of the loops or the kernel alone
    std::optional<double> withCopies = {};
    std::optional<double> speedup = {};  // over the CPU, copies left out
};

struct Measurement {
    Operation operation = Operation::Add;
    std::string variant;  // "cpu", "naive", "tiled", ...
    int n = 0;
    int p = 0;
    std::optional<dim3> block = {};
    std::optional<Times> measured = {};  // none if the result was not computed
    std::optional<Times> estimated = {};
    std::string limit = {};  // these two are of the estimate
    std::string cause = {};
    // As a share of the largest value. If the result was not computed, it is of one of kProofSide.
    std::optional<double> error = {};

    // A product's cell costs n multiplications and n additions.
    double flops() const { return (operation == Operation::Add ? 1.0 : 2.0 * n) * n * p; }
    // The least that must move: two matrices in and one out.
    double bytes() const { return 3.0 * sizeof(float) * n * p; }
    bool right() const { return error.value_or(0) <= 1e-4; }
};

// Launches n x k times k x p, on device pointers.
using ProductLaunch = std::function<void(const float*, const float*, float*, int n, int k, int p)>;

class Experiment {
public:
    // A product takes square matrices.
    Experiment(Operation operation, Tensor& left, Tensor& right);

    // Once this has run, the GPU's results are compared with its own. Until then they are compared
    // with a sample of cells worked out in double precision.
    Measurement onCpu();

    // The student's first kernel for the operation.
    Measurement onGpu(dim3 block);
    // Any other kernel for a product.
    Measurement onGpu(const std::string& variant, const ProductLaunch& launch);

    // What the GPU computed last.
    const Tensor& result() const { return result_; }

private:
    using Launch = std::function<void(const float*, const float*, float*, int n, int p)>;
    using Timer = std::function<double(const float*, const float*, float*)>;

    // One kernel, with the matrices on the device.
    struct Job {
        void launchOnce() { launch(left.data(), right.data(), result.data(), n, p); }

        Launch launch;
        Timer timer;  // the student's, or null
        int n, p;
        DeviceBuffer<float> left, right, result;
    };

    Job prepare(const Launch& launch, const Timer& timer);
    Measurement run(const std::string& variant, const Launch& launch, const Timer& timer);
    void measure(Job& job, Measurement& measurement);
    void estimate(Job& job, Measurement& measurement);
    void simulate(Job& job, Measurement& measurement);
    Measurement prove(const Launch& launch) const;
    void copyAround(Job& job, const std::function<void()>& kernel);
    double error() const;
    double exactCell(int cell) const;

    Operation operation_;
    Tensor& left_;
    Tensor& right_;
    int n_, p_;
    Tensor result_;
    std::vector<float> cpuResult_;
    std::optional<double> cpuMilliseconds_;
};

}  // namespace lab::matrix
