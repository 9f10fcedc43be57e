// The fused kernels, as the host sees them.
#pragma once

#include <cstddef>

#include "engines/fused/job.hpp"
#include "engines/fused/limits.hpp"

namespace lab::lenet::fused {

// Making one loads its kernel and sizes it for the device. launch() returns at once.
class TrainingKernel {
public:
    TrainingKernel(Flavour flavour, Precision precision, int batch, const DeviceLimits& limits);

    void launch(TrainingJob job) const;

private:
    template <typename Layers, typename Tf32Layers>
    void choose(Precision precision, int batch);
    template <typename Layers, typename Memory>
    bool useIfItFits();

    DeviceLimits limits_;
    int threads_ = 0;
    std::size_t sharedBytes_ = 0;
    void (*kernel_)(TrainingJob, int, int) = nullptr;
};

class InferenceKernel {
public:
    InferenceKernel(Flavour flavour, Precision precision, const DeviceLimits& limits);

    void launch(const InferenceJob& job) const;

private:
    template <typename Layers, typename Memory>
    void use(const DeviceLimits& limits);

    int blocks_ = 0;
    std::size_t sharedBytes_ = 0;
    void (*kernel_)(InferenceJob) = nullptr;
};

}  // namespace lab::lenet::fused
