// The kernels: thin shells around the phases. Start reading here.
//
// In the phases, `#pragma unroll` keeps an array in registers, which cannot be indexed at run time.
// `#pragma unroll 1` keeps a loop rolled, because a step's code must fit the instruction cache.
#include "engines/fused/kernels.hpp"

#include <algorithm>

#include "device/check.hpp"
#include "engines/fused/phases/activations.cuh"
#include "engines/fused/phases/inference.cuh"
#include "engines/fused/phases/sample_phase.cuh"
#include "engines/fused/phases/split_phase.cuh"
#include "engines/fused/phases/update_phase.cuh"
#include "engines/fused/tensor_cores/inference.cuh"
#include "engines/fused/tensor_cores/sample_phase.cuh"

namespace lab::lenet::fused {
namespace {

static_assert(sizeof(SampleMemory<1>) <= kLeastSharedBytes);
static_assert(sizeof(InferenceMemory) <= kLeastSharedBytes);
static_assert(sizeof(tf32::SampleMemory<2>) <= kLeastSharedBytesForTf32);
static_assert(sizeof(tf32::InferenceMemory) <= kLeastSharedBytesForTf32);

// The launch sets the size of shared memory, and each phase lays out its own arrays in it.
template <typename Layout>
__device__ Layout& sharedMemoryAs() {
    extern __shared__ float4 sharedMemory[];
    return *reinterpret_cast<Layout*>(sharedMemory);
}

// Runs phases `first` to `end`, two to a step. Without a grid barrier it is launched for one phase
// at a time: the end of a kernel is a barrier too, only a slower one.
//
// There are three sample phases, and the layout of shared memory says which one this is:
// phases/sample_phase.cuh is the usual one, phases/split_phase.cuh is for small batches, and
// tensor_cores/sample_phase.cuh for TF32.
template <typename Layers, typename Memory>
__global__ void __launch_bounds__(Memory::kThreads, 1)
    trainPhases(TrainingJob job, int first, int end) {
    static_assert(sizeof(UpdateMemory<Memory::kThreads>) <= sizeof(Memory));
    GridBarrier barrier(*job.arrivals);
    for (int phase = first; phase < end; ++phase) {
        // Each phase reads what all blocks wrote in the last, and calls wait() before it does.
        if (phase > first) barrier.arrive();
        const int step = phase / 2;
        if (phase % 2 == 0) {
            samplePhase<Layers>(job, step, barrier, sharedMemoryAs<Memory>());
        } else {
            updatePhase(job, step, Memory::busyBlocks(batchAt(job, step)), barrier,
                        sharedMemoryAs<UpdateMemory<Memory::kThreads>>());
        }
    }
}

template <typename Layers, typename Memory>
__global__ void __launch_bounds__(kThreadsPerImage, Memory::kBlocksPerMultiprocessor)
    classifyImages(InferenceJob job) {
    classifyRange<Layers>(job, sharedMemoryAs<Memory>());
}

// A kernel has to ask for more than 48 KB.
template <typename Kernel>
void allowSharedBytes(Kernel kernel, std::size_t bytes) {
    checkCuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(bytes)),
              "asking for shared memory");
}

}  // namespace

TrainingKernel::TrainingKernel(Flavour flavour, Precision precision, int batch,
                               const DeviceLimits& limits)
    : limits_(limits) {
    if (flavour == Flavour::TanhMean) {
        choose<TanhMean<Precision::Fp32>, TanhMean<Precision::Tf32>>(precision, batch);
    } else {
        choose<ReluMax, ReluMax>(precision, batch);
    }
}

// Takes the first that suits the batch and fits the device. A batch small enough to split is faster
// that way than on the tensor cores, so it stays in fp32.
template <typename Layers, typename Tf32Layers>
void TrainingKernel::choose(Precision precision, int batch) {
    const bool splits = limits_.gridBarrier && batch <= limits_.multiprocessors / kBlocksPerImage;
    if (splits && useIfItFits<Layers, SplitMemory>()) return;

    const int imagesPerBlock = divideUp(batch, limits_.multiprocessors);
    if (precision == Precision::Tf32) {
        if (imagesPerBlock > 2 && useIfItFits<Tf32Layers, tf32::SampleMemory<4>>()) return;
        if (useIfItFits<Tf32Layers, tf32::SampleMemory<2>>()) return;
    }
    if (imagesPerBlock > 2 && useIfItFits<Layers, SampleMemory<4>>()) return;
    if (imagesPerBlock > 1 && useIfItFits<Layers, SampleMemory<2>>()) return;
    useIfItFits<Layers, SampleMemory<1>>();
}

template <typename Layers, typename Memory>
bool TrainingKernel::useIfItFits() {
    if (sizeof(Memory) > limits_.sharedBytes) return false;
    kernel_ = trainPhases<Layers, Memory>;
    threads_ = Memory::kThreads;
    sharedBytes_ = sizeof(Memory);
    allowSharedBytes(kernel_, sharedBytes_);
    return true;
}

void TrainingKernel::launch(TrainingJob job) const {
    const dim3 block(kThreadsPerImage, threads_ / kThreadsPerImage);
    int first = 0;
    int end = 2 * job.steps;
    if (limits_.gridBarrier) {
        void* arguments[] = {&job, &first, &end};
        checkCuda(cudaLaunchCooperativeKernel(kernel_, limits_.multiprocessors, block, arguments,
                                              sharedBytes_),
                  "launching the training kernel");
        return;
    }
    for (int phase = first; phase < end; ++phase)
        kernel_<<<limits_.multiprocessors, block, sharedBytes_>>>(job, phase, phase + 1);
}

InferenceKernel::InferenceKernel(Flavour flavour, Precision precision, const DeviceLimits& limits) {
    const bool tanh = flavour == Flavour::TanhMean;
    if (precision == Precision::Tf32) {
        tanh ? use<TanhMean<Precision::Tf32>, tf32::InferenceMemory>(limits)
             : use<ReluMax, tf32::InferenceMemory>(limits);
    } else {
        tanh ? use<TanhMean<Precision::Fp32>, InferenceMemory>(limits)
             : use<ReluMax, InferenceMemory>(limits);
    }
}

template <typename Layers, typename Memory>
void InferenceKernel::use(const DeviceLimits& limits) {
    kernel_ = classifyImages<Layers, Memory>;
    blocks_ = limits.multiprocessors * Memory::kBlocksPerMultiprocessor;
    sharedBytes_ = sizeof(Memory);
    allowSharedBytes(kernel_, sharedBytes_);
}

void InferenceKernel::launch(const InferenceJob& job) const {
    kernel_<<<std::min(blocks_, job.images), kThreadsPerImage, sharedBytes_>>>(job);
}

}  // namespace lab::lenet::fused
