// The kernels: thin shells around the phases. Start reading here.
//
// In the phases, `#pragma unroll` keeps an array in registers, which cannot be indexed at run time.
// `#pragma unroll 1` keeps a loop rolled, because a step's code must fit the instruction cache.
#include "engines/fused/kernels.hpp"

#include <cooperative_groups.h>

#include <algorithm>

#include "device/check.hpp"
#include "engines/fused/phases/activations.cuh"
#include "engines/fused/phases/inference.cuh"
#include "engines/fused/phases/sample_phase.cuh"
#include "engines/fused/phases/update_phase.cuh"

namespace lab::lenet::fused {
namespace {

constexpr int kLargestGroup = 4;
constexpr int kInferenceBlocksPerMultiprocessor = 2;

static_assert(sizeof(SampleMemory<1>) <= kLeastSharedBytes);
static_assert(sizeof(UpdateMemory) <= sizeof(SampleMemory<1>));
static_assert(sizeof(InferenceMemory) <= kLeastSharedBytes);

// The launch sets the size of shared memory, and each phase lays out its own arrays in it.
template <typename Layout>
__device__ Layout& sharedMemoryAs() {
    extern __shared__ float4 sharedMemory[];
    return *reinterpret_cast<Layout*>(sharedMemory);
}

// Waits for every block of the grid, so all of them must be running at once. A cooperative launch
// promises that, or fails.
__device__ void gridBarrier() { cooperative_groups::this_grid().sync(); }

// Runs phases `first` to `end`, two to a step. Without a grid barrier it is launched for one phase
// at a time: the end of a kernel is a barrier too, only a slower one.
template <typename Layers, int Group>
__global__ void __launch_bounds__(kThreads, 1) trainPhases(TrainingJob job, int first, int end) {
    for (int phase = first; phase < end; ++phase) {
        if (phase > first) gridBarrier();  // each phase reads what all blocks wrote in the last
        if (phase % 2 == 0) {
            samplePhase<Layers>(job, phase / 2, sharedMemoryAs<SampleMemory<Group>>());
        } else {
            updatePhase(job, phase / 2, sharedMemoryAs<UpdateMemory>());
        }
    }
}

template <typename Layers>
__global__ void __launch_bounds__(kThreads, kInferenceBlocksPerMultiprocessor)
    classifyImages(InferenceJob job) {
    classifyShare<Layers>(job, sharedMemoryAs<InferenceMemory>());
}

// A kernel has to ask for more than 48 KB.
template <typename Kernel>
void allowSharedBytes(Kernel kernel, std::size_t bytes) {
    checkCuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(bytes)),
              "asking for shared memory");
}

}  // namespace

TrainingKernel::TrainingKernel(Flavour flavour, int batch, const DeviceLimits& limits)
    : limits_(limits) {
    const int share = divideUp(batch, limits.multiprocessors);
    if (flavour == Flavour::TanhMean) {
        choose<TanhMean, kLargestGroup>(share);
    } else {
        choose<ReluMax, kLargestGroup>(share);
    }
}

// Halves the group until it fits in shared memory, and a block's share of the batch can use it.
template <typename Layers, int Group>
void TrainingKernel::choose(int share) {
    sharedBytes_ = sizeof(SampleMemory<Group>);
    if constexpr (Group > 1) {
        if (sharedBytes_ > limits_.sharedBytes || share <= Group / 2)
            return choose<Layers, Group / 2>(share);
    }
    kernel_ = trainPhases<Layers, Group>;
    allowSharedBytes(kernel_, sharedBytes_);
}

void TrainingKernel::launch(TrainingJob job) const {
    int first = 0;
    int end = 2 * job.steps;
    if (limits_.gridBarrier) {
        void* arguments[] = {&job, &first, &end};
        checkCuda(cudaLaunchCooperativeKernel(kernel_, limits_.multiprocessors, kThreads, arguments,
                                              sharedBytes_),
                  "launching the training kernel");
        return;
    }
    for (int phase = first; phase < end; ++phase)
        kernel_<<<limits_.multiprocessors, kThreads, sharedBytes_>>>(job, phase, phase + 1);
}

InferenceKernel::InferenceKernel(Flavour flavour, const DeviceLimits& limits)
    : blocks_(limits.multiprocessors * kInferenceBlocksPerMultiprocessor),
      kernel_(flavour == Flavour::TanhMean ? classifyImages<TanhMean> : classifyImages<ReluMax>) {
    allowSharedBytes(kernel_, sizeof(InferenceMemory));
}

void InferenceKernel::launch(const InferenceJob& job) const {
    kernel_<<<std::min(blocks_, job.images), kThreads, sizeof(InferenceMemory)>>>(job);
}

}  // namespace lab::lenet::fused
