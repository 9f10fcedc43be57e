// Misunderstanding: reuses lab 1's product unchanged, so the weights are read as (in, out).
// The bias is added with lab 1's matrix addition, as if it were batch x outputs.
// Named: wrong-index, transposed
#include "exercises.hpp"

__global__ void MatMul(const float* A, const float* B, float* C, int N, int K, int P) {
    int ROW = blockIdx.y * blockDim.y + threadIdx.y;
    int COL = blockIdx.x * blockDim.x + threadIdx.x;
    if (ROW < N && COL < P) {
        float tmpSum = 0;
        for (int i = 0; i < K; i++) tmpSum += A[ROW * K + i] * B[i * P + COL];
        C[ROW * P + COL] = tmpSum;
    }
}

__global__ void MatAdd(const float* A, const float* B, float* C, int N, int P) {
    int ROW = blockIdx.y * blockDim.y + threadIdx.y;
    int COL = blockIdx.x * blockDim.x + threadIdx.x;
    if (ROW < N && COL < P) C[ROW * P + COL] = A[ROW * P + COL] + B[ROW * P + COL];
}

void launchDenseForward(const float* input, const float* weights, const float* bias, float* output,
                        int batch, int inputs, int outputs) {
    dim3 threadsPerBlock(16, 16);
    dim3 blocksPerGrid((outputs + 15) / 16, (batch + 15) / 16);
    MatMul<<<blocksPerGrid, threadsPerBlock>>>(input, weights, output, batch, inputs, outputs);
    MatAdd<<<blocksPerGrid, threadsPerBlock>>>(output, bias, output, batch, outputs);
}
