// The accumulator is declared with auto from 0, so it is an int.
// The bias is indexed by the flat index instead of the unit.
// The grid covers only outputs threads, not batch times outputs.
// Named: wrong-index, int-accumulator, grid-mismatch
#include "exercises.hpp"

namespace {
struct Layer {
    const float *w, *b;
    int fanIn, fanOut;
};

__global__ void affine(Layer layer, const float* src, float* dst, int total) {
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= total) return;
    const auto* x = src + (id / layer.fanOut) * layer.fanIn;
    const auto* w = layer.w + (id % layer.fanOut) * layer.fanIn;
    auto acc = 0;
    for (int i = 0; i < layer.fanIn; ++i) acc += w[i] * x[i];
    dst[id] = acc + layer.b[id];
}
}  // namespace

void launchDenseForward(const float* input, const float* weights, const float* bias, float* output,
                        int batch, int inputs, int outputs) {
    const Layer layer{weights, bias, inputs, outputs};
    affine<<<blocksFor(outputs), THREADS>>>(layer, input, output, batch * outputs);
}
