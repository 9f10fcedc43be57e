#include <cublas_v2.h>

#include "support.cuh"

int main() {
    cublasHandle_t handle;
    puts(cublasGetStatusName(cublasCreate(&handle)));
    const float one = 1, two = 2, zero = 0;
    const Array<float> A(60, 7), B(60, 5), C(60, 3), onDevice(1);

    cublasSaxpy(handle, 20, &two, A, 3, C, -2);
    cublasSscal(handle, 10, &two, C, 1);
    cublasScopy(handle, 5, A, 1, C + 50, 2);
    C.show("vectors");
    float dot, norm, sum;
    int largest, smallest;
    cublasSdot(handle, 30, A, 2, B, 1, &dot);
    cublasSnrm2(handle, 60, A, 1, &norm);
    cublasSasum(handle, 20, C, 3, &sum);
    cublasIsamax(handle, 60, A, 1, &largest);
    cublasIsamin(handle, 50, A + 1, 1, &smallest);
    printf("%g %.3f %g %d %d\n", dot, norm, sum, largest, smallest);

    cublasSgemv(handle, CUBLAS_OP_T, 4, 6, &one, A, 5, B, 2, &two, C, 1);
    cublasSger(handle, 3, 4, &two, A, 1, B, 2, C, 5);
    C.show("gemv and ger");
    cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 4, 6, &one, A, 7, &two, B, 4, C, 5);
    C.show("geam");
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 4, 5, 6, &two, A, 7, B, 8, &one, C, 9);
    C.show("gemm");
    cublasSgemmStridedBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, 3, 4, 5, &one, A, 5, 15, B, 5, 20,
                              &zero, C, 3, 12, 3);
    C.show("batch");

    const Array<half> H(64, 5), product(64);
    const Array<float> wide(64);
    const half halfOne = 1, halfZero = 0;
    cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &halfOne, H, 8, H, 8, &halfZero, product,
                8);
    cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_T, 8, 8, 8, &one, product, CUDA_R_16F, 8, H,
                 CUDA_R_16F, 8, &zero, wide, CUDA_R_32F, 8, CUBLAS_COMPUTE_32F,
                 CUBLAS_GEMM_DEFAULT);
    wide.show("halves");

    // The padding between the columns is never written, and never read.
    const double columns[6] = {1, 2, 3, 4, 5, 6}, unit = 1, nothing = 0;
    double *padded, result[4];
    cudaMalloc(&padded, 12 * sizeof(double));
    cublasSetMatrix(3, 2, sizeof(double), columns, 3, padded, 4);
    cublasDgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 3, &unit, padded, 4, padded, 4, &nothing,
                padded + 8, 2);
    cublasGetVector(4, sizeof(double), padded + 8, 1, result, 1);
    printf("%g %g %g %g\n", result[0], result[1], result[2], result[3]);
    cudaFree(padded);

    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    cublasSdot(handle, 60, A, 1, B, 1, onDevice);
    onDevice.show("on the device");
    puts(cublasGetStatusString(cublasSaxpy(nullptr, 1, &one, A, 1, B, 1)));
    cublasDestroy(handle);
}
