#include <curand_kernel.h>

#include "support.cuh"

template <typename State>
__global__ void draw(State* states, unsigned* bits, float* uniform, double* normal) {
    const int i = threadIdx.x;
    curand_init(0x123456789ULL, i * 100003ULL, i, &states[i]);
    bits[i] = curand(&states[i]);
    State own = states[i];
    skipahead(1ULL << 40, &own);
    uniform[i] = curand_uniform(&own) + curand_uniform_double(&own);
    normal[i] = curand_normal_double(&own) + 2 * curand_normal_double(&own);
}

template <typename State>
void show(curandRngType_t type) {
    State* states;
    cudaMalloc(&states, 32 * sizeof(State));
    const Array<unsigned> bits(32);
    const Array<float> uniform(32), many(10000);
    const Array<double> normal(32);
    draw<<<1, 32>>>(states, bits, uniform, normal);
    bits.show("bits");
    uniform.show("uniform");
    normal.show("normal");
    cudaFree(states);

    curandGenerator_t generator;
    curandCreateGenerator(&generator, type);
    curandSetPseudoRandomGeneratorSeed(generator, 1234);
    curandGenerateUniform(generator, many, 10000);
    many.show("many");
    curandGenerateNormalDouble(generator, normal, 32, 10, 2);
    normal.show("normal");
    printf("odd: %d\n", curandGenerateNormal(generator, many, 3, 0, 1));
    curandDestroyGenerator(generator);
}

int main() {
    show<curandState>(CURAND_RNG_PSEUDO_DEFAULT);
    show<curandStatePhilox4_32_10_t>(CURAND_RNG_PSEUDO_PHILOX4_32_10);
}
