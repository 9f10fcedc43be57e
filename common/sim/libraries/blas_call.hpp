// What every routine of cuBLAS does: it validates its arguments, reads its operands into matrices
// of doubles, and writes a result back.
#pragma once

#include <cublas_v2.h>

#include <cstddef>
#include <vector>

#include "libraries/handles.hpp"
#include "libraries/library_call.hpp"

struct cublasContext {
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
};

namespace sim::blas {

// Column by column, with no padding.
struct Matrix {
    Matrix(std::size_t rows, std::size_t columns)
        : rows(rows), columns(columns), cells(rows * columns) {}

    std::size_t rows;
    std::size_t columns;
    std::vector<double> cells;
};

// A matrix in the caller's memory. A vector is a matrix of one row, whose stride is its increment.
struct Operand {
    const char* name;
    cudaDataType type;
    const void* data;
    int rows;
    int columns;
    int stride;                 // from one column to the next
    bool isTransposed = false;  // the routine works on its transpose

    Operand transposed() const { return {name, type, data, rows, columns, stride, !isTransposed}; }
    Operand movedBy(long long elements) const;
};

struct Failure {
    cublasStatus_t status;
};

// Its functions throw a Failure when the routine cannot go on.
class Call {
public:
    Call(const char* name, const cublasContext& handle, cudaDataType scalarType)
        : call_(name, handle.stream), handle_(handle), type_(scalarType) {}

    void requireAtLeast(const char* parameter, int value, int lowest) const;
    void requireNonZero(const char* parameter, int value) const;

    Operand vector(const char* name, const void* data, int length, int increment) const;
    // `rows` and `columns` are those after the operation.
    Operand matrix(const char* name, cudaDataType type, const void* data, int rows, int columns,
                   const char* strideName, int stride,
                   cublasOperation_t operation = CUBLAS_OP_N) const;

    Matrix read(const Operand& operand) const;
    void write(const Operand& operand, const Matrix& values) const;

    // These are on the host or on the device, as the handle's pointer mode says.
    double readScalar(const char* name, const void* scalar) const;
    void writeResult(void* result, double value) const { writeResult(result, value, type_); }
    void writeResult(void* result, double value, cudaDataType type) const;

private:
    void require(const Operand& operand, Use use) const;
    void requireScalar(const char* name, const void* scalar, cudaDataType type, Use use) const;

    LibraryCall call_;
    const cublasContext& handle_;
    cudaDataType type_;
};

// Calls routine(call, arguments...).
template <typename Routine, typename... Arguments>
cublasStatus_t run(const char* name, cublasHandle_t handle, cudaDataType scalarType,
                   Routine routine, Arguments... arguments) {
    if (!Handles<cublasContext>::exists(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    try {
        routine(Call(name, *handle, scalarType), arguments...);
        return CUBLAS_STATUS_SUCCESS;
    } catch (const Failure& failure) {
        return failure.status;
    }
}

}  // namespace sim::blas
