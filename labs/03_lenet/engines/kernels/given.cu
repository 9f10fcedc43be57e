// Every kernel here has the same outline, a thread for each of `count` results. So each is written
// as a __device__ function of that thread's index, and one kernel template runs them all.
#include "engines/kernels/given.hpp"

namespace lab::lenet::given {
namespace {

template <typename Work>
__global__ void forEachIndex(int count, Work work) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) work(i);
}

template <typename Work>
void launch(int count, Work work) {
    constexpr int kThreads = 256;
    forEachIndex<<<(count + kThreads - 1) / kThreads, kThreads>>>(count, work);
}

// The index in the input of the first pixel of output number `out`'s window.
__device__ int windowCorner(PoolShape s, int out) {
    const int x = out % s.outWidth();
    const int y = out / s.outWidth() % s.outHeight();
    const int plane = out / s.outWidth() / s.outHeight();
    return (plane * s.height + y * s.window) * s.width + x * s.window;
}

__device__ int largestInWindow(const float* input, PoolShape s, int out) {
    const int corner = windowCorner(s, out);
    int largest = corner;
    for (int i = 0; i < s.window * s.window; ++i) {
        const int in = corner + i / s.window * s.width + i % s.window;
        if (input[in] > input[largest] || isnan(input[in])) largest = in;
    }
    return largest;
}

}  // namespace

void gather(ImageBank bank, const int* indices, float* images, int* labels, int batch) {
    launch(batch * bank.imageSize, [=] __device__(int i) {
        const int sample = i / bank.imageSize;
        const int pixel = i % bank.imageSize;
        const size_t image = indices[sample];
        images[i] = bank.pixels[image * bank.imageSize + pixel] / 255.0f;
        if (pixel == 0) labels[sample] = bank.labels[image];
    });
}

void padBackward(const float* gradOutput, float* gradInput, PadShape s) {
    launch(s.inCount(), [=] __device__(int i) {
        const int x = i % s.width + s.padding;
        const int y = i / s.width % s.height + s.padding;
        gradInput[i] = gradOutput[(i / s.width / s.height * s.outHeight() + y) * s.outWidth() + x];
    });
}

void biasForward(const float* bias, float* data, int batch, int size) {
    launch(batch * size, [=] __device__(int i) { data[i] += bias[i % size]; });
}

void biasBackward(const float* gradOutput, float* gradBias, int batch, int size) {
    launch(size, [=] __device__(int i) {
        float total = 0;
        for (int sample = 0; sample < batch; ++sample) total += gradOutput[sample * size + i];
        gradBias[i] = total;
    });
}

void poolForward(Pooling pooling, const float* input, float* output, PoolShape s) {
    launch(s.outCount(), [=] __device__(int out) {
        if (pooling == Pooling::Max) {
            output[out] = input[largestInWindow(input, s, out)];
            return;
        }
        const float* corner = input + windowCorner(s, out);
        float total = 0;
        for (int y = 0; y < s.window; ++y)
            for (int x = 0; x < s.window; ++x) total += corner[y * s.width + x];
        output[out] = total / (s.window * s.window);
    });
}

void poolBackward(Pooling pooling, const float* input, const float* gradOutput, float* gradInput,
                  PoolShape s) {
    launch(s.inCount(), [=] __device__(int in) {
        const int x = in % s.width / s.window;
        const int y = in / s.width % s.height / s.window;
        const int out = (in / s.width / s.height * s.outHeight() + y) * s.outWidth() + x;
        if (x >= s.outWidth() || y >= s.outHeight())
            gradInput[in] = 0;
        else if (pooling == Pooling::Max)
            gradInput[in] = in == largestInWindow(input, s, out) ? gradOutput[out] : 0;
        else
            gradInput[in] = gradOutput[out] / (s.window * s.window);
    });
}

void activationForward(Activation activation, const float* input, float* output, int count) {
    launch(count, [=] __device__(int i) { output[i] = activation.at(input[i]); });
}

void activationBackward(Activation activation, const float* output, const float* gradOutput,
                        float* gradInput, int count) {
    launch(count, [=] __device__(int i) {
        gradInput[i] = gradOutput[i] * activation.slopeAtOutput(output[i]);
    });
}

void dropout(DropoutMask mask, const float* input, float* output, int count) {
    launch(count, [=] __device__(int i) { output[i] = mask.apply(i, input[i]); });
}

void lossBackward(Loss loss, const float* probabilities, const int* labels, float* gradLogits,
                  int batch, int classes) {
    launch(batch, [=] __device__(int sample) {
        const float* p = probabilities + sample * classes;
        float weightedError = 0;
        for (int j = 0; j < classes; ++j) weightedError += p[j] * (p[j] - (j == labels[sample]));
        for (int i = 0; i < classes; ++i) {
            const float error = p[i] - targetOf<float>(loss, i == labels[sample], classes);
            const float slope = loss == Loss::SquaredError ? p[i] * (error - weightedError) : error;
            gradLogits[sample * classes + i] = slope / batch;
        }
    });
}

void sgdStep(float* weights, const float* gradients, float* velocity, int count, float rate,
             float momentum) {
    launch(count, [=] __device__(int i) {
        velocity[i] = momentum * velocity[i] + gradients[i];
        weights[i] -= rate * velocity[i];
    });
}

}  // namespace lab::lenet::given
