// C1_data is copied out only after tanh has overwritten it in place.
// tanh is given the size of one map, so the other maps are not activated.
// Named: wrong-size
#include "exercises.hpp"

namespace {
struct Buffer {
    float* p = nullptr;
    size_t bytes;
    explicit Buffer(int n) : bytes(n * sizeof(float)) { cudaMalloc(&p, bytes); }
    ~Buffer() { cudaFree(p); }
    void put(const float* h) { cudaMemcpy(p, h, bytes, cudaMemcpyHostToDevice); }
    void get(float* h) { cudaMemcpy(h, p, bytes, cudaMemcpyDeviceToHost); }
};
}  // namespace

void firstLayers(const float* raw_data, const float* C1_kernel, float* C1_data, float* C1_tanh,
                 float* S1_data, int height, int width, int kernelSize, int kernelCount) {
    const int K = kernelSize, F = kernelCount, P = height - K + 1, Q = width - K + 1;
    Buffer x(height * width), w(F * K * K), y(F * P * Q), s(F * (P / 2) * (Q / 2));
    x.put(raw_data);
    w.put(C1_kernel);

    launchConv2D(x.p, w.p, y.p, height, width, K, F);
    launchTanh(y.p, P * Q);
    launchMeanPool(y.p, s.p, F, P, Q);

    y.get(C1_data);
    y.get(C1_tanh);
    s.get(S1_data);
}
