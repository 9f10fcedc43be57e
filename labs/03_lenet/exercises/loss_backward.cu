// Where backpropagation starts. The loss is the batch's mean of -log(probability of the label).
// Taken back through the softmax, its gradient for each logit is
//
//   (probability - target) / batch     where the target is 1 for the label and 0 for the others
//
//   probabilities, gradLogits   batch x classes
//   labels                      batch
//
// This is the only place that divides by the batch: every later gradient inherits it.
//
// Handout 3, "Start the gradient at the loss". Check with: ./lab check loss_backward
#include "exercises.hpp"

__global__ void cudaLossBackward(const float* probabilities, const int* labels, float* gradLogits,
                                 int batch, int classes) {
    // SOLUTION BEGIN: give each thread one logit of one sample
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= batch * classes) return;

    const float target = index % classes == labels[index / classes] ? 1 : 0;
    gradLogits[index] = (probabilities[index] - target) / batch;
    // SOLUTION END
}

void launchLossBackward(const float* probabilities, const int* labels, float* gradLogits, int batch,
                        int classes) {
    // SOLUTION BEGIN: launch a thread for each logit
    cudaLossBackward<<<blocksFor(batch * classes), THREADS>>>(probabilities, labels, gradLogits,
                                                              batch, classes);
    // SOLUTION END
}
