// The sample phase for a batch so small that each image can have four blocks.
//
// A block takes four of conv2's 16 maps, and so 100 of the 400 features and the quarter of fc1's
// weights that meets them. The four blocks exchange their partial sums of fc1, and nothing else:
// each repeats conv1, fc2 and fc3 for itself. On the way back, each finds the part of conv1's
// gradient that comes through its own maps, and the update phase adds the parts.
#pragma once

#include <cuda/atomic>

#include "engines/fused/phases/batch.cuh"
#include "engines/fused/phases/grid_barrier.cuh"
#include "engines/fused/phases/samples.cuh"

namespace lab::lenet::fused {

constexpr int kMapsPerBlock = kMaps / kBlocksPerImage;
constexpr int kFeaturesPerBlock = kFeatures / kBlocksPerImage;
using Fc1Quarter = DenseParameters<kFeaturesPerBlock, kHidden1>;

// With only a quarter of fc1, all the dense weights that the block needs fit in shared memory.
struct SplitMemory {
    static constexpr int kThreads = 2 * kThreadsPerImage;

    ConvParameters conv;
    ConvParameters gradient;
    Fc1Quarter fc1;
    Fc2 fc2;
    Fc3 fc3;
    Trace<kMapsPerBlock> traces[1];
    float features[1][kFeaturesPerBlock];
    DenseTrace<1> dense;
    Conv1Parts conv1Parts[1];
    union {
        Conv2Parts<kMapsPerBlock> conv2Parts;
        DenseParts<kThreads> denseParts[1];
        GradPool1 gradPool1;
    };

    static __device__ int busyBlocks(int batch) { return kBlocksPerImage * batch; }
};

// 256 threads copy this block's columns of fc1. Only the first quarter counts the bias.
__device__ __forceinline__ void copyQuarter(Fc1Quarter& to, const Fc1& fc1, int quarter) {
    constexpr int kQuadsPerRow = kFeaturesPerBlock / 4;
    constexpr int kRowsAtOnce = kThreadsPerImage / kQuadsPerRow;
    constexpr int kLoads = kHidden1 / kRowsAtOnce;
    const int thread = threadInImage();
    const int top = thread / kQuadsPerRow;
    const int col = thread % kQuadsPerRow * 4;
    if (top >= kRowsAtOnce) return;

    float quads[kLoads][4];
#pragma unroll
    for (int i = 0; i < kLoads; ++i)
        loadQuads(quads[i], &fc1.weights[top + i * kRowsAtOnce][quarter * kFeaturesPerBlock + col]);
    const float bias = quarter == 0 && thread < kHidden1 ? fc1.bias[thread] : 0;
#pragma unroll
    for (int i = 0; i < kLoads; ++i) storeQuad(&to.weights[top + i * kRowsAtOnce][col], quads[i]);
    if (thread < kHidden1) to.bias[thread] = bias;
}

using AtomicMessage = cuda::atomic_ref<Message, cuda::thread_scope_device>;

// Waits for the four blocks' parts of one output, and adds them in a fixed order. The blocks are
// all running, since the launch is cooperative. A sum and its step arrive in one atomic load, so
// there is no need for a fence, and this is quicker than a grid barrier.
__device__ __forceinline__ float receiveSum(Mailbox& mailbox, int output, int step) {
    Message messages[kBlocksPerImage];
    for (bool arrived = false; !arrived;) {
        arrived = true;
#pragma unroll
        for (int i = 0; i < kBlocksPerImage; ++i) {
            messages[i] = AtomicMessage(mailbox.from[i][output]).load(cuda::memory_order_relaxed);
            arrived &= messages[i].step == step;
        }
    }
    float total = 0;
#pragma unroll
    for (const Message& message : messages) total += message.sum;
    return total;
}

// The first 256 threads do the convolutions. The others do what can go on beside them: here, they
// bring in dense weights.
template <typename Layers>
__device__ __forceinline__ void quarterForward(const Parameters& parameters, int quarter,
                                               SplitMemory& memory) {
    const int firstMap = quarter * kMapsPerBlock;
    Trace<kMapsPerBlock>& trace = memory.traces[0];
    if (threadIdx.y == 0) {
        conv1Forward<Layers>(memory.conv, trace.image, trace.pool1, &trace.slopes1);
    } else {
        copyQuarter(memory.fc1, parameters.fc1, quarter);
    }
    __syncthreads();  // pool1 is whole
    if (threadIdx.y == 0) {
        conv2Forward(memory.conv, firstMap, trace.pool1, memory.conv2Parts);
    } else {
        copyTogether<kThreadsPerImage>(memory.fc2, parameters.fc2);
    }
    __syncthreads();  // the parts are whole
    if (threadIdx.y == 0) {
        conv2Pool<Layers>(memory.conv, firstMap, memory.conv2Parts, memory.features[0],
                          trace.maps2);
    } else {
        copyTogether<kThreadsPerImage>(memory.fc3, parameters.fc3);
    }
    __syncthreads();  // the features and the dense weights are whole
}

// Here the other threads find the gradient of conv2's weights, and then write the record.
__device__ __forceinline__ void quarterBackward(int quarter, Record& record, SplitMemory& memory) {
    const int firstMap = quarter * kMapsPerBlock;
    const Trace<kMapsPerBlock>& trace = memory.traces[0];
    if (threadIdx.y == 0) {
        conv2BackwardInput(memory.conv, firstMap, trace.maps2, memory.gradPool1);
    } else {
        Conv2Gradient<kMapsPerBlock> gradient2;
        conv2BackwardWeights(trace.pool1, trace.maps2, gradient2);
        gradient2.forEach(memory.gradient, firstMap, [](float& to, float sum) { to = sum; });
    }
    __syncthreads();  // gradPool1 is whole
    if (threadIdx.y == 0) {
        Conv1Gradient gradient1;
        conv1Backward(trace.image, trace.slopes1, memory.gradPool1, gradient1);
        storeConv1Parts(gradient1, memory.conv1Parts[0]);
    } else if (const int feature = threadInImage(); feature < kFeaturesPerBlock) {
        record.features[quarter * kFeaturesPerBlock + feature] = memory.features[0][feature];
    } else if (quarter == 0 && warpInBlock() == SplitMemory::kThreads / kWarpSize - 1) {
        writeRecord(record, memory.dense, 0);
    }
    __syncthreads();  // every part is written
    if (threadIdx.y == 0) sumConv1Parts(memory.conv1Parts, memory.gradient);
    __syncthreads();  // the gradient is whole
}

template <typename Layers>
__device__ __forceinline__ void samplePhase(const TrainingJob& job, int step, GridBarrier& barrier,
                                            SplitMemory& memory) {
    constexpr int kThreads = SplitMemory::kThreads;
    const int batch = batchAt(job, step);
    const int image = blockIdx.x / kBlocksPerImage;
    const int quarter = blockIdx.x % kBlocksPerImage;
    if (image >= batch) return;

    const Images images{job.order + step * job.batch + image, job.records + image, 1};
    const int label = loadImages<kThreads>(job, images, memory.traces);
    clearTogether<kThreads>(memory.gradient);  // it stays zero for the other blocks' maps
    barrier.wait();                            // the weights are new
    copyTogether<kThreads>(memory.conv, job.parameters->conv);
    __syncthreads();  // the image and the filters are whole
    quarterForward<Layers>(*job.parameters, quarter, memory);

    const DenseLayers<kThreads> layers{memory.denseParts};
    Mailbox& mailbox = job.mailboxes[image];
    layers.forward(memory.fc1, memory.features, [&](int /*image*/, int output, float sum) {
        AtomicMessage(mailbox.from[quarter][output]).store({sum, step}, cuda::memory_order_relaxed);
    });
    if (const int output = threadInBlock(); output < kHidden1)
        memory.dense.hidden1[0][output] = Layers::activate(receiveSum(mailbox, output, step));
    __syncthreads();  // hidden1 is whole
    hiddenLayersForward<Layers>(layers, memory.fc2, memory.fc3, memory.dense);
    scoreImages<kThreads>(job.loss, label, 1, batch, memory.dense);
    __syncthreads();  // gradLogits is whole
    hiddenLayersBackward<Layers>(layers, memory.fc2, memory.fc3, memory.dense);
    layers.backward(memory.fc1, memory.dense.gradHidden1, [&](int /*image*/, int i, float grad) {
        conv2Unpool(memory.traces[0].maps2, i, grad);
    });
    __syncthreads();  // the maps hold gradients

    quarterBackward(quarter, *images.records, memory);
    copyTogether<kThreads>(job.convGradients[blockIdx.x], memory.gradient);
}

}  // namespace lab::lenet::fused
