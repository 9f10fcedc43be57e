// Kernels that the course gives you, for whatever tp does not need. They take device pointers, and
// each computes what its namesake in common/reference does.
#pragma once

#include "network/operations.hpp"

namespace lab::lenet::given {

void gather(ImageBank bank, const int* indices, float* images, int* labels, int batch);
void padBackward(const float* gradOutput, float* gradInput, PadShape shape);
void biasForward(const float* bias, float* data, int batch, int size);
void biasBackward(const float* gradOutput, float* gradBias, int batch, int size);
void poolForward(Pooling pooling, const float* input, float* output, PoolShape shape);
void poolBackward(Pooling pooling, const float* input, const float* gradOutput, float* gradInput,
                  PoolShape shape);
void activationForward(Activation activation, const float* input, float* output, int count);
void activationBackward(Activation activation, const float* output, const float* gradOutput,
                        float* gradInput, int count);
void dropout(DropoutMask mask, const float* input, float* output, int count);
void lossBackward(Loss loss, const float* probabilities, const int* labels, float* gradLogits,
                  int batch, int classes);
void sgdStep(float* weights, const float* gradients, float* velocity, int count, float rate,
             float momentum);

}  // namespace lab::lenet::given
