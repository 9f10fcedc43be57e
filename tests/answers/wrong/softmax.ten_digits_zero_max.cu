// The number of classes is fixed at 10.
// The search for the maximum starts at 0, which is wrong when all logits are negative.
// The maximum is subtracted in the sum but not in the numerator.
// Named: maximum-not-subtracted, stale-size
#include "exercises.hpp"

__global__ void softmax_v2(const float* M, float* Mout) {
    int i = blockIdx.x;
    int j = threadIdx.x;
    float maxi = 0;
    for (int a = 0; a < 10; a++)
        if (M[i * 10 + a] > maxi) maxi = M[i * 10 + a];
    float sum = 0;
    for (int a = 0; a < 10; a++) sum += expf(M[i * 10 + a] - maxi);  // fix for nan
    // printf("sum = %f\n", sum);
    Mout[i * 10 + j] = expf(M[i * 10 + j]) / sum;
}

void launchSoftmax(const float* logits, float* probabilities, int batch, int classes) {
    softmax_v2<<<batch, 10>>>(logits, probabilities);
}
