// The arithmetic of cuBLAS. Each routine is written once, for every type of element.
#include <cublas_v2.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libraries/blas_call.hpp"

namespace sim::blas {
namespace {

// An operand whose factor is 0 is not read, so it may hold anything.
Matrix scaled(const Call& call, double factor, const Operand& operand) {
    if (factor == 0) {
        return operand.isTransposed ? Matrix(operand.columns, operand.rows)
                                    : Matrix(operand.rows, operand.columns);
    }
    Matrix values = call.read(operand);
    for (double& cell : values.cells) cell *= factor;
    return values;
}

Matrix operator+(Matrix left, const Matrix& right) {
    for (std::size_t i = 0; i < left.cells.size(); ++i) left.cells[i] += right.cells[i];
    return left;
}

// The innermost loop runs down a column, so it is vectorised. Each band of the left factor's
// columns stays in the cache while it is used for all of the result.
Matrix operator*(const Matrix& left, const Matrix& right) {
    constexpr std::size_t kBand = 32;
    Matrix product(left.rows, right.columns);
    for (std::size_t band = 0; band < left.columns; band += kBand) {
        for (std::size_t column = 0; column < right.columns; ++column) {
            double* sums = product.cells.data() + column * left.rows;
            for (std::size_t k = band; k < std::min(band + kBand, left.columns); ++k) {
                const double* terms = left.cells.data() + k * left.rows;
                const double factor = right.cells[k + column * right.rows];
#pragma omp simd
                for (std::size_t row = 0; row < left.rows; ++row) sums[row] += factor * terms[row];
            }
        }
    }
    return product;
}

// c = alpha * a * b + beta * c
void addProduct(const Call& call, double alpha, const Operand& a, const Operand& b, double beta,
                const Operand& c) {
    if (c.rows == 0 || c.columns == 0) return;
    if (alpha == 0) return call.write(c, scaled(call, beta, c));
    const Matrix left = scaled(call, alpha, a);
    const Matrix product = left * call.read(b);
    call.write(c, product + scaled(call, beta, c));
}

// ---- Vectors

void axpy(const Call& call, int n, const void* alpha, const void* x, int incx, void* y, int incy) {
    const Operand target = call.vector("y", y, n, incy);
    const Matrix added =
        scaled(call, call.readScalar("alpha", alpha), call.vector("x", x, n, incx));
    call.write(target, added + call.read(target));
}

void scal(const Call& call, int n, const void* alpha, void* x, int incx) {
    const Operand target = call.vector("x", x, incx > 0 ? n : 0, incx);
    call.write(target, scaled(call, call.readScalar("alpha", alpha), target));
}

void copy(const Call& call, int n, const void* x, int incx, void* y, int incy) {
    call.write(call.vector("y", y, n, incy), call.read(call.vector("x", x, n, incx)));
}

void dot(const Call& call, int n, const void* x, int incx, const void* y, int incy, void* result) {
    const Matrix row = call.read(call.vector("x", x, n, incx));
    const Matrix column = call.read(call.vector("y", y, n, incy).transposed());
    call.writeResult(result, (row * column).cells[0]);
}

// The routines that use this take an increment below 1 for an empty vector.
std::vector<double> magnitudes(const Call& call, int n, const void* x, int incx) {
    std::vector<double> cells = call.read(call.vector("x", x, incx > 0 ? n : 0, incx)).cells;
    for (double& cell : cells) cell = std::abs(cell);
    return cells;
}

void nrm2(const Call& call, int n, const void* x, int incx, void* result) {
    double length = 0;
    for (const double cell : magnitudes(call, n, x, incx)) length = std::hypot(length, cell);
    call.writeResult(result, length);
}

void asum(const Call& call, int n, const void* x, int incx, void* result) {
    const std::vector<double> cells = magnitudes(call, n, x, incx);
    call.writeResult(result, std::accumulate(cells.begin(), cells.end(), 0.0));
}

// The position counts from 1, as in Fortran.
void extreme(const Call& call, bool largest, int n, const void* x, int incx, int* result) {
    const std::vector<double> cells = magnitudes(call, n, x, incx);
    const auto found = largest ? std::ranges::max_element(cells) : std::ranges::min_element(cells);
    const auto position = cells.empty() ? 0 : found - cells.begin() + 1;
    call.writeResult(result, static_cast<double>(position), CUDA_R_32I);
}

// ---- Matrices

void requireSizes(const Call& call, int m, int n) {
    call.requireAtLeast("m", m, 0);
    call.requireAtLeast("n", n, 0);
}

void gemv(const Call& call, cudaDataType type, cublasOperation_t trans, int m, int n,
          const void* alpha, const void* A, int lda, const void* x, int incx, const void* beta,
          void* y, int incy) {
    requireSizes(call, m, n);
    if (trans != CUBLAS_OP_N) std::swap(m, n);
    const Operand a = call.matrix("A", type, A, m, n, "lda", lda, trans);
    call.requireNonZero("incx", incx);
    call.requireNonZero("incy", incy);
    if (n == 0) return;
    addProduct(call, call.readScalar("alpha", alpha), a, call.vector("x", x, n, incx).transposed(),
               call.readScalar("beta", beta), call.vector("y", y, m, incy).transposed());
}

void ger(const Call& call, cudaDataType type, int m, int n, const void* alpha, const void* x,
         int incx, const void* y, int incy, void* A, int lda) {
    requireSizes(call, m, n);
    call.requireNonZero("incx", incx);
    call.requireNonZero("incy", incy);
    addProduct(call, call.readScalar("alpha", alpha), call.vector("x", x, m, incx).transposed(),
               call.vector("y", y, n, incy), 1, call.matrix("A", type, A, m, n, "lda", lda));
}

void geam(const Call& call, cudaDataType type, cublasOperation_t transa, cublasOperation_t transb,
          int m, int n, const void* alpha, const void* A, int lda, const void* beta, const void* B,
          int ldb, void* C, int ldc) {
    requireSizes(call, m, n);
    const Operand a = call.matrix("A", type, A, m, n, "lda", lda, transa);
    const Operand b = call.matrix("B", type, B, m, n, "ldb", ldb, transb);
    const Operand c = call.matrix("C", type, C, m, n, "ldc", ldc);
    for (const Operand& term : {a, b}) {  // in place, each cell must stay where it is
        if (term.data == C && (term.isTransposed || term.stride != ldc)) {
            throw Failure{CUBLAS_STATUS_INVALID_VALUE};
        }
    }
    const Matrix first = scaled(call, call.readScalar("alpha", alpha), a);
    call.write(c, first + scaled(call, call.readScalar("beta", beta), b));
}

// One matrix for each product of a batch.
struct Batch {
    const void* data;
    cudaDataType type;
    int leadingDimension;
    long long stride;
};

void gemm(const Call& call, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
          const void* alpha, Batch A, Batch B, const void* beta, Batch C, int batchCount) {
    requireSizes(call, m, n);
    call.requireAtLeast("k", k, 0);
    call.requireAtLeast("batchCount", batchCount, 0);
    const Operand a = call.matrix("A", A.type, A.data, m, k, "lda", A.leadingDimension, transa);
    const Operand b = call.matrix("B", B.type, B.data, k, n, "ldb", B.leadingDimension, transb);
    const Operand c = call.matrix("C", C.type, C.data, m, n, "ldc", C.leadingDimension);
    for (int i = 0; i < batchCount; ++i) {
        addProduct(call, call.readScalar("alpha", alpha), a.movedBy(i * A.stride),
                   b.movedBy(i * B.stride), call.readScalar("beta", beta), c.movedBy(i * C.stride));
    }
}

// ---- Mixed types

// The type of alpha and beta.
cudaDataType scalarType(cudaDataType compute) { return compute; }
cudaDataType scalarType(cublasComputeType_t compute) {
    switch (compute) {
        case CUBLAS_COMPUTE_16F:
        case CUBLAS_COMPUTE_16F_PEDANTIC: return CUDA_R_16F;
        case CUBLAS_COMPUTE_64F:
        case CUBLAS_COMPUTE_64F_PEDANTIC: return CUDA_R_64F;
        case CUBLAS_COMPUTE_32I:
        case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
        default: return CUDA_R_32F;
    }
}

bool canMix(cudaDataType scalar, cudaDataType a, cudaDataType b, cudaDataType c) {
    if (a != b) return false;
    if (a == CUDA_R_8I) return c == scalar && (c == CUDA_R_32I || c == CUDA_R_32F);
    if (scalar == CUDA_R_32F && (a == CUDA_R_16F || a == CUDA_R_16BF)) return c == a || c == scalar;
    return a == scalar && c == scalar && (a == CUDA_R_16F || a == CUDA_R_32F || a == CUDA_R_64F);
}

}  // namespace
}  // namespace sim::blas

namespace blas = sim::blas;

// clang-format off
#define SIM_RUN(type, routine, ...) { return blas::run(__func__, handle, type, blas::routine, __VA_ARGS__); }

#define SIM_PRODUCTS(S, Real, type)                                                                \
    cublasStatus_t cublas##S##gemm(cublasHandle_t handle, cublasOperation_t transa,                \
        cublasOperation_t transb, int m, int n, int k, const Real* alpha, const Real* A, int lda,  \
        const Real* B, int ldb, const Real* beta, Real* C, int ldc)                                \
        SIM_RUN(type, gemm, transa, transb, m, n, k, alpha, blas::Batch{A, type, lda, 0},          \
            blas::Batch{B, type, ldb, 0}, beta, blas::Batch{C, type, ldc, 0}, 1)                   \
    cublasStatus_t cublas##S##gemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,  \
        cublasOperation_t transb, int m, int n, int k, const Real* alpha, const Real* A, int lda,  \
        long long strideA, const Real* B, int ldb, long long strideB, const Real* beta, Real* C,   \
        int ldc, long long strideC, int batchCount)                                                \
        SIM_RUN(type, gemm, transa, transb, m, n, k, alpha, blas::Batch{A, type, lda, strideA},    \
            blas::Batch{B, type, ldb, strideB}, beta, blas::Batch{C, type, ldc, strideC},          \
            batchCount)

#define SIM_ROUTINES(S, s, Real, type)                                                             \
    cublasStatus_t cublas##S##axpy(cublasHandle_t handle, int n, const Real* alpha, const Real* x, \
        int incx, Real* y, int incy) SIM_RUN(type, axpy, n, alpha, x, incx, y, incy)               \
    cublasStatus_t cublas##S##scal(cublasHandle_t handle, int n, const Real* alpha, Real* x,       \
        int incx) SIM_RUN(type, scal, n, alpha, x, incx)                                           \
    cublasStatus_t cublas##S##copy(cublasHandle_t handle, int n, const Real* x, int incx, Real* y, \
        int incy) SIM_RUN(type, copy, n, x, incx, y, incy)                                         \
    cublasStatus_t cublas##S##dot(cublasHandle_t handle, int n, const Real* x, int incx,           \
        const Real* y, int incy, Real* result) SIM_RUN(type, dot, n, x, incx, y, incy, result)     \
    cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, int n, const Real* x, int incx,          \
        Real* result) SIM_RUN(type, nrm2, n, x, incx, result)                                      \
    cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const Real* x, int incx,          \
        Real* result) SIM_RUN(type, asum, n, x, incx, result)                                      \
    cublasStatus_t cublasI##s##amax(cublasHandle_t handle, int n, const Real* x, int incx,         \
        int* result) SIM_RUN(type, extreme, true, n, x, incx, result)                              \
    cublasStatus_t cublasI##s##amin(cublasHandle_t handle, int n, const Real* x, int incx,         \
        int* result) SIM_RUN(type, extreme, false, n, x, incx, result)                             \
    cublasStatus_t cublas##S##gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n,   \
        const Real* alpha, const Real* A, int lda, const Real* x, int incx, const Real* beta,      \
        Real* y, int incy)                                                                         \
        SIM_RUN(type, gemv, type, trans, m, n, alpha, A, lda, x, incx, beta, y, incy)              \
    cublasStatus_t cublas##S##ger(cublasHandle_t handle, int m, int n, const Real* alpha,          \
        const Real* x, int incx, const Real* y, int incy, Real* A, int lda)                        \
        SIM_RUN(type, ger, type, m, n, alpha, x, incx, y, incy, A, lda)                            \
    cublasStatus_t cublas##S##geam(cublasHandle_t handle, cublasOperation_t transa,                \
        cublasOperation_t transb, int m, int n, const Real* alpha, const Real* A, int lda,         \
        const Real* beta, const Real* B, int ldb, Real* C, int ldc)                                \
        SIM_RUN(type, geam, type, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc)       \
    SIM_PRODUCTS(S, Real, type)

#define SIM_MIXED_PRODUCTS(Compute)                                                                \
    cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,     \
        cublasOperation_t transb, int m, int n, int k, const void* alpha, const void* A,           \
        cudaDataType Atype, int lda, long long strideA, const void* B, cudaDataType Btype,         \
        int ldb, long long strideB, const void* beta, void* C, cudaDataType Ctype, int ldc,        \
        long long strideC, int batchCount, Compute computeType, cublasGemmAlgo_t /*algo*/) {       \
        const cudaDataType scalar = blas::scalarType(computeType);                                 \
        if (!blas::canMix(scalar, Atype, Btype, Ctype)) return CUBLAS_STATUS_NOT_SUPPORTED;        \
        return blas::run(batchCount == 1 ? "cublasGemmEx" : __func__, handle, scalar, blas::gemm,  \
            transa, transb, m, n, k, alpha, blas::Batch{A, Atype, lda, strideA},                   \
            blas::Batch{B, Btype, ldb, strideB}, beta, blas::Batch{C, Ctype, ldc, strideC},        \
            batchCount);                                                                           \
    }                                                                                              \
    cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,                   \
        cublasOperation_t transb, int m, int n, int k, const void* alpha, const void* A,           \
        cudaDataType Atype, int lda, const void* B, cudaDataType Btype, int ldb, const void* beta, \
        void* C, cudaDataType Ctype, int ldc, Compute computeType, cublasGemmAlgo_t algo) {        \
        return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda,   \
            0, B, Btype, ldb, 0, beta, C, Ctype, ldc, 0, 1, computeType, algo);                    \
    }
// clang-format on

SIM_ROUTINES(S, s, float, CUDA_R_32F)
SIM_ROUTINES(D, d, double, CUDA_R_64F)
SIM_PRODUCTS(H, __half, CUDA_R_16F)
SIM_MIXED_PRODUCTS(cublasComputeType_t)
SIM_MIXED_PRODUCTS(cudaDataType)
