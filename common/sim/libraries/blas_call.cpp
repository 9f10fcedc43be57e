#include "libraries/blas_call.hpp"

#include <algorithm>
#include <cstdio>

#include "libraries/numbers.hpp"

namespace sim::blas {
namespace {

// With a negative increment, a vector runs backwards from its far end.
std::ptrdiff_t startOfColumn(const Operand& operand, std::ptrdiff_t column) {
    return (operand.stride < 0 ? column + 1 - operand.columns : column) * operand.stride;
}

// Calls visit(index in the caller's memory, index in a Matrix) for each element.
template <typename Visit>
void forEachElement(const Operand& operand, Visit visit) {
    for (std::ptrdiff_t column = 0; column < operand.columns; ++column) {
        for (std::ptrdiff_t row = 0; row < operand.rows; ++row) {
            visit(startOfColumn(operand, column) + row, operand.isTransposed
                                                            ? column + row * operand.columns
                                                            : row + column * operand.rows);
        }
    }
}

}  // namespace

Operand Operand::movedBy(long long elements) const {
    Operand moved = *this;
    moved.data = static_cast<const char*>(data) + elements * static_cast<long long>(bytesOf(type));
    return moved;
}

// cuBLAS prints a line too, since programs rarely look at its status.
void Call::requireAtLeast(const char* parameter, int value, int lowest) const {
    if (value >= lowest) return;
    std::fprintf(stderr, "%s does nothing: `%s` is %d, and must be at least %d.\n", call_.name(),
                 parameter, value, lowest);
    throw Failure{CUBLAS_STATUS_INVALID_VALUE};
}

void Call::requireNonZero(const char* parameter, int value) const {
    if (value == 0) requireAtLeast(parameter, value, 1);
}

Operand Call::vector(const char* name, const void* data, int length, int increment) const {
    return {name, type_, data, 1, std::max(length, 0), increment};
}

Operand Call::matrix(const char* name, cudaDataType type, const void* data, int rows, int columns,
                     const char* strideName, int stride, cublasOperation_t operation) const {
    if (operation > CUBLAS_OP_C) throw Failure{CUBLAS_STATUS_INVALID_VALUE};
    if (operation != CUBLAS_OP_N) std::swap(rows, columns);
    requireAtLeast(strideName, stride, std::max(rows, 1));
    return {name, type, data, rows, columns, stride, operation != CUBLAS_OP_N};
}

// The padding between columns is not touched.
void Call::require(const Operand& operand, Use use) const {
    const bool isPadded = operand.stride != operand.rows;
    const std::size_t bytes =
        bytesOf(operand.type) * operand.rows * (isPadded ? 1 : operand.columns);
    for (int piece = 0; piece < (isPadded ? operand.columns : 1); ++piece) {
        const void* start = operand.movedBy(startOfColumn(operand, piece)).data;
        if (!call_.uses(start, bytes, use, operand.name))
            throw Failure{CUBLAS_STATUS_EXECUTION_FAILED};
    }
}

Matrix Call::read(const Operand& operand) const {
    require(operand, Use::read);
    Matrix values(operand.rows, operand.columns);
    if (operand.isTransposed) std::swap(values.rows, values.columns);
    forEachElement(operand, [&](std::ptrdiff_t theirs, std::ptrdiff_t ours) {
        values.cells[ours] = loadNumber(operand.type, operand.data, theirs);
    });
    return values;
}

void Call::write(const Operand& operand, const Matrix& values) const {
    require(operand, Use::write);
    forEachElement(operand, [&](std::ptrdiff_t theirs, std::ptrdiff_t ours) {
        storeNumber(values.cells[ours], operand.type, const_cast<void*>(operand.data), theirs);
    });
}

void Call::requireScalar(const char* name, const void* scalar, cudaDataType type, Use use) const {
    if (scalar == nullptr) throw Failure{CUBLAS_STATUS_INVALID_VALUE};
    const bool isSafe = handle_.pointerMode == CUBLAS_POINTER_MODE_HOST
                            ? call_.usesOnHost(scalar, bytesOf(type), name)
                            : call_.uses(scalar, bytesOf(type), use, name);
    if (!isSafe) throw Failure{CUBLAS_STATUS_EXECUTION_FAILED};
}

double Call::readScalar(const char* name, const void* scalar) const {
    requireScalar(name, scalar, type_, Use::read);
    return loadNumber(type_, scalar);
}

void Call::writeResult(void* result, double value, cudaDataType type) const {
    requireScalar("result", result, type, Use::write);
    storeNumber(value, type, result);
    if (handle_.pointerMode == CUBLAS_POINTER_MODE_HOST) call_.waitForResult();
}

}  // namespace sim::blas
