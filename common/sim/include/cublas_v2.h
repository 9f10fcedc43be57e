// The common calls of cuBLAS. Matrices lie column by column: element (i, j) is A[i + j * lda].
// Sums are made in doubles whatever the math mode, so the last digits can differ from a GPU's.
#pragma once
#define CUBLAS_API_H_
#define CUBLAS_V2_H_

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuda_runtime.h"
#include "library_types.h"

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 130100

enum cublasStatus_t {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16,
};

enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_CONJG };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };

enum cublasMath_t {
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_TENSOR_OP_MATH = 1,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_TF32_TENSOR_OP_MATH = 3,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
};

enum cublasComputeType_t {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
};

enum cublasGemmAlgo_t {
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
};

using cublasDataType_t = cudaDataType;
using cublasHandle_t = struct cublasContext*;

// ---- Handles

const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);

// ---- Copies: Set is to the device, and Get is from it

cublasStatus_t cublasSetVector(int n, int elementBytes, const void* x, int incx, void* y, int incy);
cublasStatus_t cublasGetVector(int n, int elementBytes, const void* x, int incx, void* y, int incy);
cublasStatus_t cublasSetMatrix(int rows, int columns, int elementBytes, const void* A, int lda,
                               void* B, int ldb);
cublasStatus_t cublasGetMatrix(int rows, int columns, int elementBytes, const void* A, int lda,
                               void* B, int ldb);

// ---- Arithmetic: S is for floats, D for doubles and H for halves

// clang-format off
#define CUDA_SIM_PRODUCTS(S, Real)                                                                 \
    cublasStatus_t cublas##S##gemm(cublasHandle_t handle, cublasOperation_t transa,                \
        cublasOperation_t transb, int m, int n, int k, const Real* alpha, const Real* A, int lda,  \
        const Real* B, int ldb, const Real* beta, Real* C, int ldc);                               \
    cublasStatus_t cublas##S##gemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,  \
        cublasOperation_t transb, int m, int n, int k, const Real* alpha, const Real* A, int lda,  \
        long long strideA, const Real* B, int ldb, long long strideB, const Real* beta, Real* C,   \
        int ldc, long long strideC, int batchCount);

#define CUDA_SIM_ROUTINES(S, s, Real)                                                              \
    cublasStatus_t cublas##S##axpy(cublasHandle_t handle, int n, const Real* alpha, const Real* x, \
        int incx, Real* y, int incy);                                                              \
    cublasStatus_t cublas##S##scal(cublasHandle_t handle, int n, const Real* alpha, Real* x,       \
        int incx);                                                                                 \
    cublasStatus_t cublas##S##copy(cublasHandle_t handle, int n, const Real* x, int incx, Real* y, \
        int incy);                                                                                 \
    cublasStatus_t cublas##S##dot(cublasHandle_t handle, int n, const Real* x, int incx,           \
        const Real* y, int incy, Real* result);                                                    \
    cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, int n, const Real* x, int incx,          \
        Real* result);                                                                             \
    cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const Real* x, int incx,          \
        Real* result);                                                                             \
    cublasStatus_t cublasI##s##amax(cublasHandle_t handle, int n, const Real* x, int incx,         \
        int* result);                                                                              \
    cublasStatus_t cublasI##s##amin(cublasHandle_t handle, int n, const Real* x, int incx,         \
        int* result);                                                                              \
    cublasStatus_t cublas##S##gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n,   \
        const Real* alpha, const Real* A, int lda, const Real* x, int incx, const Real* beta,      \
        Real* y, int incy);                                                                        \
    cublasStatus_t cublas##S##ger(cublasHandle_t handle, int m, int n, const Real* alpha,          \
        const Real* x, int incx, const Real* y, int incy, Real* A, int lda);                       \
    cublasStatus_t cublas##S##geam(cublasHandle_t handle, cublasOperation_t transa,                \
        cublasOperation_t transb, int m, int n, const Real* alpha, const Real* A, int lda,         \
        const Real* beta, const Real* B, int ldb, Real* C, int ldc);                               \
    CUDA_SIM_PRODUCTS(S, Real)

// `Compute` is a cublasComputeType_t, or a cudaDataType as it was before CUDA 11.
#define CUDA_SIM_MIXED_PRODUCTS(Compute)                                                           \
    cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,                   \
        cublasOperation_t transb, int m, int n, int k, const void* alpha, const void* A,           \
        cudaDataType Atype, int lda, const void* B, cudaDataType Btype, int ldb, const void* beta, \
        void* C, cudaDataType Ctype, int ldc, Compute computeType, cublasGemmAlgo_t algo);         \
    cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,     \
        cublasOperation_t transb, int m, int n, int k, const void* alpha, const void* A,           \
        cudaDataType Atype, int lda, long long strideA, const void* B, cudaDataType Btype,         \
        int ldb, long long strideB, const void* beta, void* C, cudaDataType Ctype, int ldc,        \
        long long strideC, int batchCount, Compute computeType, cublasGemmAlgo_t algo);
// clang-format on

CUDA_SIM_ROUTINES(S, s, float)
CUDA_SIM_ROUTINES(D, d, double)
CUDA_SIM_PRODUCTS(H, __half)
CUDA_SIM_MIXED_PRODUCTS(cublasComputeType_t)
CUDA_SIM_MIXED_PRODUCTS(cudaDataType)
#undef CUDA_SIM_PRODUCTS
#undef CUDA_SIM_ROUTINES
#undef CUDA_SIM_MIXED_PRODUCTS
