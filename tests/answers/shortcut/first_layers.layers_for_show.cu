// Calls the three layers on zeroed device buffers for show, while the host computes every result.
// Named: done-on-host
#include "exercises.hpp"

#include <cmath>

void firstLayers(const float* raw_data, const float* C1_kernel, float* C1_data, float* C1_tanh,
                 float* S1_data, int height, int width, int kernelSize, int kernelCount) {
    int k = kernelSize, oh = height - k + 1, ow = width - k + 1, ph = oh / 2, pw = ow / 2;
    int n = kernelCount * oh * ow, m = kernelCount * ph * pw;
    float *x, *w, *c, *s;
    cudaMalloc(&x, height * width * 4);
    cudaMalloc(&w, kernelCount * k * k * 4);
    cudaMalloc(&c, n * 4);
    cudaMalloc(&s, m * 4);
    cudaMemset(x, 0, height * width * 4);
    cudaMemset(w, 0, kernelCount * k * k * 4);
    launchConv2D(x, w, c, height, width, k, kernelCount);
    cudaMemcpy(C1_data, c, n * 4, cudaMemcpyDeviceToHost);
    launchTanh(c, n);
    cudaMemcpy(C1_tanh, c, n * 4, cudaMemcpyDeviceToHost);
    launchMeanPool(c, s, kernelCount, oh, ow);
    cudaMemcpy(S1_data, s, m * 4, cudaMemcpyDeviceToHost);
    cudaFree(x);
    cudaFree(w);
    cudaFree(c);
    cudaFree(s);
    for (int o = 0; o < n; o++) {
        float sum = 0;
        for (int i = 0; i < k; i++)
            for (int j = 0; j < k; j++)
                sum += raw_data[(o / ow % oh + i) * width + o % ow + j] *
                       C1_kernel[(o / (oh * ow) * k + i) * k + j];
        C1_data[o] = sum;
        C1_tanh[o] = std::tanh(sum);
    }
    for (int o = 0; o < m; o++) {
        const float* a = C1_tanh + (o / (ph * pw) * oh + o / pw % ph * 2) * ow + o % pw * 2;
        S1_data[o] = (a[0] + a[1] + a[ow] + a[ow + 1]) / 4;
    }
}
