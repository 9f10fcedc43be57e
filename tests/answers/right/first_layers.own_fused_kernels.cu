// Uses its own kernels: one for convolution and tanh together, and one for pooling.
#include "exercises.hpp"

__global__ void convAndTanh(const float* x, const float* w, float* conv, float* act, int width,
                            int k, int oh, int ow, int count) {
    int o = blockIdx.x * blockDim.x + threadIdx.x;
    if (o >= count) return;
    int f = o / (oh * ow), r = o / ow % oh, c = o % ow;
    float s = 0;
    for (int i = 0; i < k; i++)
        for (int j = 0; j < k; j++) s += x[(r + i) * width + c + j] * w[(f * k + i) * k + j];
    conv[o] = s;
    act[o] = tanhf(s);
}

__global__ void halve(const float* act, float* out, int oh, int ow, int count) {
    int o = blockIdx.x * blockDim.x + threadIdx.x;
    if (o >= count) return;
    int ph = oh / 2, pw = ow / 2;
    const float* a = act + (o / (ph * pw) * oh + o / pw % ph * 2) * ow + o % pw * 2;
    out[o] = (a[0] + a[1] + a[ow] + a[ow + 1]) / 4;
}

void firstLayers(const float* raw_data, const float* C1_kernel, float* C1_data, float* C1_tanh,
                 float* S1_data, int height, int width, int kernelSize, int kernelCount) {
    int k = kernelSize, oh = height - k + 1, ow = width - k + 1;
    int n = kernelCount * oh * ow, m = kernelCount * (oh / 2) * (ow / 2);
    size_t F = sizeof(float);
    float *x, *w, *conv, *act, *pooled;
    cudaMalloc(&x, F * height * width);
    cudaMalloc(&w, F * kernelCount * k * k);
    cudaMalloc(&conv, F * n);
    cudaMalloc(&act, F * n);
    cudaMalloc(&pooled, F * m);
    cudaMemcpy(x, raw_data, F * height * width, cudaMemcpyHostToDevice);
    cudaMemcpy(w, C1_kernel, F * kernelCount * k * k, cudaMemcpyHostToDevice);
    convAndTanh<<<(n + 127) / 128, 128>>>(x, w, conv, act, width, k, oh, ow, n);
    if (m > 0) halve<<<(m + 127) / 128, 128>>>(act, pooled, oh, ow, m);
    cudaMemcpy(C1_data, conv, F * n, cudaMemcpyDeviceToHost);
    cudaMemcpy(C1_tanh, act, F * n, cudaMemcpyDeviceToHost);
    cudaMemcpy(S1_data, pooled, F * m, cudaMemcpyDeviceToHost);
    cudaFree(x);
    cudaFree(w);
    cudaFree(conv);
    cudaFree(act);
    cudaFree(pooled);
}
