// The sample phase on the tensor cores. Warps, not threads, share out the work, and the 16 warps of
// a block take all the images of a group through a convolution together. The dense layers stay in
// fp32: they wait for their weights, and not for arithmetic.
#pragma once

#include "engines/fused/phases/batch.cuh"
#include "engines/fused/phases/grid_barrier.cuh"
#include "engines/fused/phases/samples.cuh"
#include "engines/fused/tensor_cores/conv2.cuh"

namespace lab::lenet::fused::tf32 {

template <int Group>
struct SampleMemory {
    static constexpr int kThreads = 2 * kThreadsPerImage;
    static_assert(Group * kConv1WarpsPerImage * kWarpSize <= kThreads);

    ConvParameters conv;
    float features[Group][kFeatures];
    union {
        Trace<> traces[Group];
        Conv1Parts conv1Parts[kThreads / kWarpSize];
    };
    union {
        DenseScratch<Group, kThreads> dense;
        GradPool1 gradPool1[Group];
    };

    static __device__ int busyBlocks(int batch) { return Partition{batch}.busyBlocks(); }
};

template <typename Layers, int Group>
__device__ __forceinline__ void convolutionsForward(int count, SampleMemory<Group>& memory) {
    const int warp = warpInBlock();
    if (const int image = warp / kConv1WarpsPerImage; image < count) {
        Trace<>& trace = memory.traces[image];
        conv1Forward<Layers>(memory.conv, trace.image, warp % kConv1WarpsPerImage, trace.pool1,
                             &trace.slopes1);
    }
    __syncthreads();  // pool1 is whole
    if (const int image = warp / kConv2WarpsPerImage; image < count) {
        Trace<>& trace = memory.traces[image];
        conv2Forward<Layers>(memory.conv, trace.pool1, warp % kConv2WarpsPerImage,
                             memory.features[image], trace.maps2);
    }
    clearRows<SampleMemory<Group>::kThreads>(memory.features, count);
    __syncthreads();  // the features are whole
}

// The last eight warps find the gradient of conv2's weights: four for the even images of the group,
// and four for the odd ones.
__device__ __forceinline__ bool takesConv2Weights(int image) {
    return threadIdx.y == 1 && threadInImage() / (kConv2GradientWarps * kWarpSize) == image % 2;
}

template <int Group>
__device__ __forceinline__ void convolutionsBackward(int count, SampleMemory<Group>& memory,
                                                     Conv1Gradient& gradient1,
                                                     Conv2Gradient& gradient2) {
    const int warp = warpInBlock();
    if (const int image = warp / kGradPool1Parts; image < count) {
        const int part = warp % kGradPool1Parts;
        conv2BackwardInput(memory.conv, memory.traces[image].maps2, part,
                           memory.gradPool1[image][part]);
    }
#pragma unroll 1
    for (int image = 0; image < count; ++image) {
        const Trace<>& trace = memory.traces[image];
        if (takesConv2Weights(image)) conv2BackwardWeights(trace.pool1, trace.maps2, gradient2);
    }
    __syncthreads();  // gradPool1 is whole
    if (const int image = warp / kConv1WarpsPerImage; image < count) {
        const Trace<>& trace = memory.traces[image];
        conv1Backward(trace.image, trace.slopes1, memory.gradPool1[image],
                      warp % kConv1WarpsPerImage, gradient1);
    }
    __syncthreads();  // gradPool1 and the traces may be overwritten
}

template <typename Layers, int Group>
__device__ __forceinline__ void samplePhase(const TrainingJob& job, int step, GridBarrier& barrier,
                                            SampleMemory<Group>& memory) {
    constexpr int kThreads = SampleMemory<Group>::kThreads;
    const Partition batch{batchAt(job, step)};
    if (batch.begin() >= batch.end()) return;

    Conv1Gradient gradient1;
    Conv2Gradient gradient2;
    for (int first = batch.begin(); first < batch.end(); first += Group) {
        const Images images{job.order + step * job.batch + first, job.records + first,
                            min(Group, batch.end() - first)};
        const int label = loadImages<kThreads>(job, images, memory.traces);
        barrier.wait();  // the weights are new
        copyTogether<kThreads>(memory.conv, job.parameters->conv);
        __syncthreads();  // the images and the filters are whole
        convolutionsForward<Layers>(images.count, memory);
        trainClassifier<Layers>(fused::DenseLayers<kThreads>{memory.dense.parts}, job, images,
                                label, batch.images, memory.features, memory.dense.trace,
                                memory.traces);
        convolutionsBackward(images.count, memory, gradient1, gradient2);
    }

    storeConv1Parts(gradient1, memory.conv1Parts[warpInBlock()]);
    if (takesConv2Weights(0))
        gradient2.forEach(memory.conv, [](float& to, float sum) { to = sum; });
    __syncthreads();  // every part is written
    if (threadIdx.y == 0) sumConv1Parts(memory.conv1Parts, memory.conv);
    if (takesConv2Weights(1))
        gradient2.forEach(memory.conv, [](float& to, float sum) { to += sum; });
    __syncthreads();  // the gradient is whole
    copyTogether<kThreads>(job.convGradients[blockIdx.x], memory.conv);
}

}  // namespace lab::lenet::fused::tf32
