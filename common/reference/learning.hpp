// From scores to a loss, and from gradients to new weights, as plain CPU loops.
//
// Read T as float. `template <typename T>` lets the checks run the same loops with double.
#pragma once

#include <cmath>
#include <limits>

#include "reference/shapes.hpp"

namespace lab::reference {

template <typename T>
void softmax(const T* logits, T* probabilities, int batch, int classes) {
    for (int sample = 0; sample < batch; ++sample) {
        const T* z = logits + sample * classes;
        T* p = probabilities + sample * classes;
        T largest = z[0];  // taken off each logit, so that exp cannot overflow
        for (int i = 1; i < classes; ++i)
            if (z[i] > largest) largest = z[i];
        T sum = 0;
        for (int i = 0; i < classes; ++i) sum += std::exp(z[i] - largest);
        for (int i = 0; i < classes; ++i) p[i] = std::exp(z[i] - largest) / sum;
    }
}

// One sample's loss. Cross-entropy is the sum of -target * log p, which without smoothing is
// -log p[label]. Squared error is half the squared distance from the targets.
template <typename T>
T sampleLoss(Loss loss, const T* probabilities, int label, int classes) {
    const T smallest = std::numeric_limits<T>::min();  // FLT_MIN, since 0 has no logarithm
    T sum = 0;
    for (int i = 0; i < classes; ++i) {
        const T p = probabilities[i];
        const T target = targetOf<T>(loss, i == label, classes);
        if (loss == Loss::SquaredError)
            sum += (p - target) * (p - target) / 2;
        else if (target > 0)
            sum -= target * std::log(p < smallest ? smallest : p);
    }
    return sum;
}

// The gradient of the batch's mean loss with respect to the logits, so through the softmax.
template <typename T>
void lossBackward(Loss loss, const T* probabilities, const int* labels, T* gradLogits, int batch,
                  int classes) {
    for (int sample = 0; sample < batch; ++sample) {
        const T* p = probabilities + sample * classes;
        const int label = labels[sample];
        // Every probability depends on every logit: dp[j]/dz[i] = p[j] * ((i == j) - p[i]).
        // Under cross-entropy all of that cancels. Under squared error it leaves this sum.
        T weightedError = 0;
        for (int j = 0; j < classes; ++j) weightedError += p[j] * (p[j] - (j == label ? 1 : 0));
        for (int i = 0; i < classes; ++i) {
            const T error = p[i] - targetOf<T>(loss, i == label, classes);
            const T slope = loss == Loss::SquaredError ? p[i] * (error - weightedError) : error;
            gradLogits[sample * classes + i] = slope / batch;
        }
    }
}

template <typename T>
void sgdStep(T* weights, const T* gradients, T* velocity, int count, float rate, float momentum) {
    for (int i = 0; i < count; ++i) {
        velocity[i] = momentum * velocity[i] + gradients[i];
        weights[i] -= rate * velocity[i];
    }
}

// `m` and `v` are running means of the gradient and of its square.
template <typename T>
void adamStep(T* weights, const T* gradients, T* m, T* v, int count, AdamStep adam) {
    const T beta1 = adam.beta1, beta2 = adam.beta2;
    // Both means start from zero, so the early ones are too small by these factors.
    const T mFilled = 1 - std::pow(beta1, adam.step);
    const T vFilled = 1 - std::pow(beta2, adam.step);
    for (int i = 0; i < count; ++i) {
        m[i] = beta1 * m[i] + (1 - beta1) * gradients[i];
        v[i] = beta2 * v[i] + (1 - beta2) * gradients[i] * gradients[i];
        weights[i] -= adam.rate * (m[i] / mFilled) / (std::sqrt(v[i] / vFilled) + adam.epsilon);
    }
}

}  // namespace lab::reference
