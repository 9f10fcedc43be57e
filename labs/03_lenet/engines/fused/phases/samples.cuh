// What a block keeps of its images in shared memory, and how that comes in and goes out.
#pragma once

#include "engines/fused/phases/classifier.cuh"
#include "engines/fused/phases/conv2.cuh"
#include "engines/fused/phases/loss.cuh"

namespace lab::lenet::fused {

// What the convolutions keep of one image for the backward pass: 33 KB.
template <int Maps = kMaps>
struct alignas(16) Trace {
    Image image;
    Slopes1 slopes1;
    Pool1 pool1;
    Conv2Map maps2[Maps];
};

// What the dense layers keep of a group of images.
template <int Group>
struct DenseTrace : Classifier<Group> {
    alignas(16) float gradHidden1[Group][kHidden1];
    float gradHidden2[Group][kHidden2];
    float gradLogits[Group][kPaddedClasses];
    Outcome outcomes[Group];
};

template <int Group, int Threads>
struct DenseScratch {
    DenseTrace<Group> trace;
    DenseParts<Threads> parts[Group];
};

// Up to a group's worth of consecutive images of a batch.
struct Images {
    const int* indices;  // into the data set
    Record* records;
    int count;
};

// Returns, to thread i, the label of image i.
template <int Threads, int Group, int Maps>
__device__ __forceinline__ int loadImages(const TrainingJob& job, Images images,
                                          Trace<Maps> (&traces)[Group]) {
    constexpr int kAtOnce = Threads / kThreadsPerImage;
    constexpr int kRounds = divideUp(Group, kAtOnce);
    FetchedPixels fetched[kRounds] = {};
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
        const int image = round * kAtOnce + threadIdx.y;
        if (image < Group)
            fetched[round] = fetchImage(job.pixels, images.indices[min(image, images.count - 1)]);
    }
    const int label = job.labels[images.indices[min(threadInBlock(), images.count - 1)]];
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
        const int image = round * kAtOnce + threadIdx.y;
        if (image < Group) storeImage(fetched[round], traces[image].image);
    }
    return label;
}

// From the logits to their gradient, a thread for each image.
template <int Threads, int Group>
__device__ __forceinline__ void scoreImages(Loss loss, int label, int count, int batch,
                                            DenseTrace<Group>& dense) {
    clearRows<Threads>(dense.gradLogits, count);
    const int image = threadInBlock();
    if (image >= count) return;
    float probabilities[kClasses];
    const int likeliest = softmax(dense.logits[image], probabilities);
    Outcome& outcome = dense.outcomes[image];
    outcome.correct = likeliest == label ? 1 : 0;
    outcome.loss = lossBackward(loss, probabilities, label, batch, dense.gradLogits[image]);
}

// From the gradient of the logits back to that of hidden1. Ends with a barrier.
template <typename Layers, int Threads, int Group>
__device__ __forceinline__ void hiddenLayersBackward(const DenseLayers<Threads>& layers,
                                                     const Fc2& fc2, const Fc3& fc3,
                                                     DenseTrace<Group>& dense) {
    layers.backward(fc3, dense.gradLogits, [&](int image, int i, float grad) {
        dense.gradHidden2[image][i] = grad * Layers::slope(dense.hidden2[image][i]);
    });
    __syncthreads();  // gradHidden2 is whole
    layers.backward(fc2, dense.gradHidden2, [&](int image, int i, float grad) {
        dense.gradHidden1[image][i] = grad * Layers::slope(dense.hidden1[image][i]);
    });
    __syncthreads();  // gradHidden1 is whole
}

// One warp writes one image's record, all but its features.
template <int Group>
__device__ __forceinline__ void writeRecord(Record& record, const DenseTrace<Group>& dense,
                                            int image) {
    copyTogether<kWarpSize>(record.hidden1, dense.hidden1[image]);
    copyTogether<kWarpSize>(record.hidden2, dense.hidden2[image]);
    copyTogether<kWarpSize>(record.gradHidden1, dense.gradHidden1[image]);
    copyTogether<kWarpSize>(record.gradHidden2, dense.gradHidden2[image]);
    copyTogether<kWarpSize>(record.gradLogits, dense.gradLogits[image]);
    if (laneInWarp() == 0) record.outcome = dense.outcomes[image];
}

// From a group's features to the loss, and back to the gradient of conv2's maps. It writes the
// records, and ends with a barrier.
template <typename Layers, int Threads, int Group>
__device__ __forceinline__ void trainClassifier(
    const DenseLayers<Threads>& layers, const TrainingJob& job, Images images, int label, int batch,
    const float (&features)[Group][kFeatures], DenseTrace<Group>& dense, Trace<> (&traces)[Group]) {
    const Parameters& parameters = *job.parameters;
    classifierForward<Layers>(layers, parameters, features, dense);
    scoreImages<Threads>(job.loss, label, images.count, batch, dense);
    __syncthreads();  // gradLogits is whole
    hiddenLayersBackward<Layers>(layers, parameters.fc2, parameters.fc3, dense);

    // The last warps have the least to do in fc1.
    const int recorded = Threads / kWarpSize - 1 - warpInBlock();
    if (recorded < images.count) {
        copyTogether<kWarpSize>(images.records[recorded].features, features[recorded]);
        writeRecord(images.records[recorded], dense, recorded);
    }
    layers.backward(parameters.fc1, dense.gradHidden1, [&](int image, int i, float grad) {
        if (image < images.count) conv2Unpool(traces[image].maps2, i, grad);
    });
    __syncthreads();  // the maps hold gradients, and `dense` may be overwritten
}

}  // namespace lab::lenet::fused
