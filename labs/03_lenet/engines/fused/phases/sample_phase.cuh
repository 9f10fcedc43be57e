// The first half of a step. Each block takes its range of the batch through the whole network and
// back, a group of images at a time, with every activation in shared memory.
//
// It leaves a Record for each image, and the gradient of the convolutions over its own images.
#pragma once

#include "engines/fused/phases/batch.cuh"
#include "engines/fused/phases/grid_barrier.cuh"
#include "engines/fused/phases/samples.cuh"

namespace lab::lenet::fused {

// The block's shared memory. For a group of one it just fits the 64 KB of a T4, because arrays that
// are never in use at the same time share their room.
//
// A group of four goes through the convolutions two images at once, with twice the threads. A
// scheduler then has four warps to choose from, and more often finds one that is ready.
template <int Group>
struct SampleMemory {
    static constexpr int kAtOnce = Group < 4 ? 1 : 2;
    static constexpr int kThreads = kAtOnce * kThreadsPerImage;

    ConvParameters conv;
    float features[Group][kFeatures];
    union {
        Trace<> traces[Group];
        Conv1Parts conv1Parts[kAtOnce];
    };
    union {
        Conv2Parts<kMaps> conv2Parts[kAtOnce];
        DenseScratch<Group, kThreads> dense;
        GradPool1 gradPool1[kAtOnce];
    };

    static __device__ int busyBlocks(int batch) { return Partition{batch}.busyBlocks(); }
};

template <typename Layers, int Group>
__device__ __forceinline__ void convolutionsForward(int count, SampleMemory<Group>& memory) {
    Conv2Parts<kMaps>& parts = memory.conv2Parts[threadIdx.y];
#pragma unroll 1
    for (int first = 0; first < count; first += memory.kAtOnce) {
        const int image = first + threadIdx.y;
        const bool busy = image < count;
        Trace<>& trace = memory.traces[image];
        if (busy) conv1Forward<Layers>(memory.conv, trace.image, trace.pool1, &trace.slopes1);
        __syncthreads();  // pool1 is whole, and the previous image is done with the parts
        if (busy) conv2Forward(memory.conv, 0, trace.pool1, parts);
        __syncthreads();  // the parts are whole
        if (busy) conv2Pool<Layers>(memory.conv, 0, parts, memory.features[image], trace.maps2);
    }
    clearRows<SampleMemory<Group>::kThreads>(memory.features, count);
    __syncthreads();  // the features are whole
}

template <int Group>
__device__ __forceinline__ void convolutionsBackward(int count, SampleMemory<Group>& memory,
                                                     Conv1Gradient& gradient1,
                                                     Conv2Gradient<kMaps>& gradient2) {
    GradPool1& gradPool1 = memory.gradPool1[threadIdx.y];
#pragma unroll 1
    for (int first = 0; first < count; first += memory.kAtOnce) {
        const int image = first + threadIdx.y;
        const bool busy = image < count;
        const Trace<>& trace = memory.traces[image];
        if (busy) conv2BackwardWeights(trace.pool1, trace.maps2, gradient2);
        if (busy) conv2BackwardInput(memory.conv, 0, trace.maps2, gradPool1);
        __syncthreads();  // gradPool1 is whole
        if (busy) conv1Backward(trace.image, trace.slopes1, gradPool1, gradient1);
        __syncthreads();  // gradPool1 and the trace may be overwritten
    }
}

template <typename Layers, int Group>
__device__ __forceinline__ void samplePhase(const TrainingJob& job, int step, GridBarrier& barrier,
                                            SampleMemory<Group>& memory) {
    constexpr int kThreads = SampleMemory<Group>::kThreads;
    const Partition batch{batchAt(job, step)};
    if (batch.begin() >= batch.end()) return;

    Conv1Gradient gradient1;
    Conv2Gradient<kMaps> gradient2;
    for (int first = batch.begin(); first < batch.end(); first += Group) {
        const Images images{job.order + step * job.batch + first, job.records + first,
                            min(Group, batch.end() - first)};
        const int label = loadImages<kThreads>(job, images, memory.traces);
        barrier.wait();  // the weights are new
        copyTogether<kThreads>(memory.conv, job.parameters->conv);
        __syncthreads();  // the images and the filters are whole
        convolutionsForward<Layers>(images.count, memory);
        trainClassifier<Layers>(DenseLayers<kThreads>{memory.dense.parts}, job, images, label,
                                batch.images, memory.features, memory.dense.trace, memory.traces);
        convolutionsBackward(images.count, memory, gradient1, gradient2);
    }

    // Scattered stores to global memory are slow, so the gradient is laid out where the filters
    // were, and leaves in whole lines.
    storeConv1Parts(gradient1, memory.conv1Parts[threadIdx.y]);
    if (threadIdx.y == 0) gradient2.forEach(memory.conv, 0, [](float& to, float sum) { to = sum; });
    __syncthreads();  // every part is written
    if (threadIdx.y == 0) sumConv1Parts(memory.conv1Parts, memory.conv);
    if (threadIdx.y == 1)
        gradient2.forEach(memory.conv, 0, [](float& to, float sum) { to += sum; });
    __syncthreads();  // the gradient is whole
    copyTogether<kThreads>(job.convGradients[blockIdx.x], memory.conv);
}

}  // namespace lab::lenet::fused
