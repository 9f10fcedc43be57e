// Adam moves each weight against the running mean of its gradient g, in steps scaled to that
// gradient's usual size:
//
//   m = beta1 * m + (1 - beta1) * g
//   v = beta2 * v + (1 - beta2) * g^2
//   weight -= rate * (m / (1 - beta1^step)) / (sqrt(v / (1 - beta2^step)) + epsilon)
//
//   weights, m, v   count values each, updated in place
//   step            1 for the first
//
// m and v start at 0, so their early values are too small. The two divisions make up for that.
//
// Handout 3, "Update the weights". Check with: ./lab check adam_step
#include "exercises.hpp"

__global__ void cudaAdamStep(float* weights, const float* gradients, float* m, float* v, int count,
                             float rate, float beta1, float beta2, float epsilon, int step) {
    // SOLUTION BEGIN: give each thread one weight
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= count) return;

    const float g = gradients[index];
    m[index] = beta1 * m[index] + (1 - beta1) * g;
    v[index] = beta2 * v[index] + (1 - beta2) * g * g;
    const float mean = m[index] / (1 - powf(beta1, step));
    const float meanSquare = v[index] / (1 - powf(beta2, step));
    weights[index] -= rate * mean / (sqrtf(meanSquare) + epsilon);
    // SOLUTION END
}

void launchAdamStep(float* weights, const float* gradients, float* m, float* v, int count,
                    float rate, float beta1, float beta2, float epsilon, int step) {
    // SOLUTION BEGIN: launch a thread for each weight
    cudaAdamStep<<<blocksFor(count), THREADS>>>(weights, gradients, m, v, count, rate, beta1, beta2,
                                                epsilon, step);
    // SOLUTION END
}
