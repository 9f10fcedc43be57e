#include "support.cuh"

__global__ void update(int* ints, unsigned* counters, float* floats, double* doubles) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&ints[0], i);
    atomicSub(&ints[1], 2);
    atomicMax(&ints[2], i);
    atomicMin(&ints[3], -i);
    atomicOr(&ints[4], 1 << i % 5);
    atomicXor(&ints[5], i);
    atomicAnd(&ints[6], ~2);
    atomicExch(&ints[7], 9);
    atomicInc(&counters[0], 16);
    atomicDec(&counters[1], 16);
    atomicAdd(&floats[i % 2], 0.5f);
    atomicAdd(doubles, 0.25);
}

int main() {
    const Array<int> ints(8, 8);
    const Array<unsigned> counters(2);
    const Array<float> floats(2);
    const Array<double> doubles(1);
    update<<<3, 50>>>(ints, counters, floats, doubles);
    ints.show("ints");
    counters.show("counters");
    floats.show("floats");
    doubles.show("doubles");
}
