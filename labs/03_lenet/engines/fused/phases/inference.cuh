// The forward pass alone. With nothing to keep for a backward pass, an image leaves only its 400
// features behind, so the groups are large and several blocks fit on one multiprocessor.
#pragma once

#include "engines/fused/phases/batch.cuh"
#include "engines/fused/phases/classifier.cuh"
#include "engines/fused/phases/conv2.cuh"

namespace lab::lenet::fused {

struct InferenceMemory {
    static constexpr int kGroup = 8;
    static constexpr int kBlocksPerMultiprocessor = 2;
    using Dense = DenseLayers<kThreadsPerImage>;

    ConvParameters conv;
    Image image;
    Pool1 pool1;
    float features[kGroup][kFeatures];
    union {
        Conv2Parts<kMaps> conv2Parts;
        Classifier<kGroup> values;
    };
};

template <typename Layers>
__device__ __forceinline__ void extractFeatures(const InferenceJob& job, int first, int count,
                                                InferenceMemory& memory) {
    storeImage(fetchImage(job.pixels, first), memory.image);
    __syncthreads();  // the image and the filters are whole
#pragma unroll 1
    for (int i = 0; i < count; ++i) {
        const FetchedPixels next = fetchImage(job.pixels, first + min(i + 1, count - 1));
        conv1Forward<Layers>(memory.conv, memory.image, memory.pool1, nullptr);
        __syncthreads();  // pool1 is whole, and the image and the parts may be overwritten
        storeImage(next, memory.image);
        conv2Forward(memory.conv, 0, memory.pool1, memory.conv2Parts);
        __syncthreads();  // the parts and the next image are whole
        conv2Pool<Layers>(memory.conv, 0, memory.conv2Parts, memory.features[i], nullptr);
    }
}

// The first warp does it all. The probabilities go straight to the host's memory, across the bus,
// so it matters that neighbouring lanes write neighbouring floats.
template <int Group>
__device__ __forceinline__ void writeProbabilities(float (&logits)[Group][kClasses], int count,
                                                   float* output) {
    const int lane = threadInImage();
    if (lane >= kWarpSize) return;
    if (lane < count) softmax(logits[lane], logits[lane]);
    __syncwarp();  // the logits have become probabilities
    for (int i = lane; i < count * kClasses; i += kWarpSize)
        output[i] = logits[i / kClasses][i % kClasses];
}

template <typename Layers, typename Memory>
__device__ __forceinline__ void classifyRange(const InferenceJob& job, Memory& memory) {
    const Partition images{job.images};
    copyTogether<kThreadsPerImage>(memory.conv, job.parameters->conv);
    for (int first = images.begin(); first < images.end(); first += Memory::kGroup) {
        const int count = min(Memory::kGroup, images.end() - first);
        extractFeatures<Layers>(job, first, count, memory);
        clearRows<kThreadsPerImage>(memory.features, count);
        __syncthreads();  // the features are whole
        classifierForward<Layers>(typename Memory::Dense{}, *job.parameters, memory.features,
                                  memory.values);
        writeProbabilities(memory.values.logits, count, job.probabilities + first * kClasses);
    }
}

}  // namespace lab::lenet::fused
