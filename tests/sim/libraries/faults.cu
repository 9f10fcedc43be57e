#include <cublas_v2.h>
#include <curand_kernel.h>
#include <mma.h>

#include "../faults/cases.cuh"

using namespace nvcuda;

__global__ void toHalves(const float* in, half* out) {
    // halfOverrun: error out-of-bounds surplus-threads
    out[threadIdx.x] = __float2half(in[threadIdx.x]);
}

CASE(halfOverrun) {
    const Floats in(64), out(16);
    toHalves<<<1, faulty ? 33 : 32>>>(in, (half*)&out[0]);
}

__global__ void square(const float* in, float* out, int stride, bool waits, bool clears) {
    __shared__ half tile[256];
    for (int i = threadIdx.x; i < 256; i += blockDim.x) tile[i] = in[i];
    if (waits) __syncthreads();
    if (threadIdx.x < blockDim.x - 32) return;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    if (clears) wmma::fill_fragment(sum, 0);
    wmma::fill_fragment(b, 1);
    wmma::load_matrix_sync(a, tile, 16);  // tileNotAwaited: error race missing-barrier
    wmma::mma_sync(sum, a, b, sum);
    // tileOverrun: error out-of-bounds past-end
    // sumNotCleared: error uninitialized-read unset-variable
    wmma::store_matrix_sync(out, sum, stride, wmma::mem_row_major);
}

// One warp alone needs no barrier.
CASE(tileNotAwaited) { square<<<1, faulty ? 64 : 32>>>(Floats(256), Floats(256), 16, false, true); }
CASE(tileOverrun) { square<<<1, 64>>>(Floats(256), Floats(256), faulty ? 24 : 16, true, true); }
CASE(sumNotCleared) { square<<<1, 64>>>(Floats(256), Floats(256), 16, true, !faulty); }

__global__ void seed(curandState* states) { curand_init(1, threadIdx.x, 0, &states[threadIdx.x]); }

__global__ void draw(curandState* states, int step, float* out) {
    // stateNotSeeded: error uninitialized-read accumulate-into-unwritten
    // stateShared: error race shared-update
    out[threadIdx.x] = curand_uniform(&states[step * threadIdx.x]);
}

void drawNumbers(bool seeds, int step) {
    curandState* states;
    cudaMalloc(&states, 8 * sizeof(curandState));
    if (seeds) seed<<<1, 8>>>(states);
    draw<<<1, 8>>>(states, step, Floats(8));
    cudaFree(states);
}

CASE(stateNotSeeded) { drawNumbers(!faulty, 1); }
CASE(stateShared) { drawNumbers(true, faulty ? 0 : 1); }

CASE(tooManyNumbers) {
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    // tooManyNumbers: error out-of-bounds past-end
    curandGenerateUniform(generator, Floats(8, Floats::unwritten), faulty ? 32 : 8);
    curandDestroyGenerator(generator);
}

const float kOne = 1, kZero = 0;

void multiply(const float* A, int lda, const float* beta, float* C) {
    cublasHandle_t handle;
    cublasCreate(&handle);
    // matrixOnHost: error host-pointer-in-kernel host-memory
    // matrixTooSmall: error out-of-bounds past-end
    // addsToUnwritten: error uninitialized-read never-written
    // scalarOnDevice: error device-pointer-on-host device-memory
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &kOne, A, lda, A, 4, beta, C, 4);
    cublasDestroy(handle);
}

CASE(matrixOnHost) {
    const float onHost[16] = {};
    const Floats onDevice(16);
    multiply(faulty ? onHost : onDevice, 4, &kOne, Floats(16));
}

CASE(matrixTooSmall) { multiply(Floats(faulty ? 18 : 19), 5, &kOne, Floats(16)); }

CASE(addsToUnwritten) {
    multiply(Floats(16), 4, faulty ? &kOne : &kZero, Floats(16, Floats::unwritten));
}

CASE(scalarOnDevice) {
    const Floats beta(1);
    multiply(Floats(16), 4, faulty ? beta : &kOne, Floats(16));
}
