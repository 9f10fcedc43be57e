// Thinks softmax only makes scores positive and scales them: takes off the minimum, no exp.
// There is no bounds guard for the surplus threads.
// Named: missing-guard
#include "exercises.hpp"

__global__ void sm(const float* z, float* p, int C) {
    int n = blockIdx.x * 64 + threadIdx.x;
    z += n * C;
    p += n * C;
    float lo = z[0], s = 0;
    for (int i = 1; i < C; i++) lo = fminf(lo, z[i]);
    for (int i = 0; i < C; i++) {
        p[i] = z[i] - lo;
        s += p[i];
    }  // all >=0 now
    for (int i = 0; i < C; i++) p[i] /= s;
}

void launchSoftmax(const float* logits, float* probabilities, int batch, int classes) {
    sm<<<(batch + 63) / 64, 64>>>(logits, probabilities, classes);
}
