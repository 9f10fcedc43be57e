// From 400 features to ten probabilities, for a group of images: three dense layers and a softmax.
#pragma once

#include "engines/fused/phases/dense.cuh"

namespace lab::lenet::fused {

template <int Group>
struct alignas(16) Classifier {
    float hidden1[Group][kHidden1];
    float hidden2[Group][kHidden2];
    float logits[Group][kClasses];
};

// From hidden1 on. `layers` is the fp32 DenseLayers or the TF32 one. Ends with a barrier, so any
// thread may read the logits.
template <typename Layers, typename Dense, int Group>
__device__ __forceinline__ void hiddenLayersForward(const Dense& layers, const Fc2& fc2,
                                                    const Fc3& fc3, Classifier<Group>& values) {
    layers.forward(fc2, values.hidden1, [&](int image, int output, float sum) {
        values.hidden2[image][output] = Layers::activate(sum);
    });
    __syncthreads();  // hidden2 is whole
    layers.forward(fc3, values.hidden2,
                   [&](int image, int output, float sum) { values.logits[image][output] = sum; });
    __syncthreads();  // the logits are whole
}

template <typename Layers, typename Dense, int Group>
__device__ __forceinline__ void classifierForward(const Dense& layers, const Parameters& parameters,
                                                  const float (&features)[Group][kFeatures],
                                                  Classifier<Group>& values) {
    layers.forward(parameters.fc1, features, [&](int image, int output, float sum) {
        values.hidden1[image][output] = Layers::activate(sum);
    });
    __syncthreads();  // hidden1 is whole
    hiddenLayersForward<Layers>(layers, parameters.fc2, parameters.fc3, values);
}

// One thread does it all. The two arrays may be the same. Returns the likeliest class.
__device__ __forceinline__ int softmax(const float (&logits)[kClasses],
                                       float (&probabilities)[kClasses]) {
    int likeliest = 0;
    float largest = logits[0];
#pragma unroll
    for (int i = 1; i < kClasses; ++i) {
        if (logits[i] > largest) likeliest = i;
        largest = fmaxf(largest, logits[i]);
    }
    float total = 0;
#pragma unroll
    for (int i = 0; i < kClasses; ++i) {
        probabilities[i] = __expf(logits[i] - largest);
        total += probabilities[i];
    }
#pragma unroll
    for (float& probability : probabilities) probability = __fdividef(probability, total);
    return likeliest;
}

}  // namespace lab::lenet::fused
