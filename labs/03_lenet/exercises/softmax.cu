// Softmax turns each sample's scores, its logits, into probabilities that add up to 1:
//
//   probability[i] = exp(logit[i]) / (sum over j of exp(logit[j]))
//
//   logits, probabilities   batch x classes
//
// A float's exp overflows past 88. Taking the same amount off all of a sample's logits changes
// nothing, so take off the largest.
//
// Handout 3, "Turn scores into probabilities". Check with: ./lab check softmax
#include "exercises.hpp"

__global__ void cudaSoftmax(const float* logits, float* probabilities, int batch, int classes) {
    // SOLUTION BEGIN: give each thread one sample, since ten classes are too few to share out
    const int sample = blockIdx.x * blockDim.x + threadIdx.x;
    if (sample >= batch) return;

    const float* scores = logits + sample * classes;
    float largest = scores[0];
    for (int i = 1; i < classes; ++i) largest = fmaxf(largest, scores[i]);

    float sum = 0;
    for (int i = 0; i < classes; ++i) sum += expf(scores[i] - largest);
    for (int i = 0; i < classes; ++i)
        probabilities[sample * classes + i] = expf(scores[i] - largest) / sum;
    // SOLUTION END
}

void launchSoftmax(const float* logits, float* probabilities, int batch, int classes) {
    // SOLUTION BEGIN: launch a thread for each sample
    cudaSoftmax<<<blocksFor(batch), THREADS>>>(logits, probabilities, batch, classes);
    // SOLUTION END
}
