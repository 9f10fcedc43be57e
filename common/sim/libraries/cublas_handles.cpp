// The calls of cuBLAS that do no arithmetic.
#include <cublas_v2.h>

#include <utility>

#include "libraries/blas_call.hpp"

namespace sim::blas {
namespace {

using Contexts = Handles<cublasContext>;

std::pair<const char*, const char*> nameAndText(cublasStatus_t status) {
#define SIM_STATUS(name, text)                                       \
    case CUBLAS_STATUS_##name: return { "CUBLAS_STATUS_" #name, text \
        }
    switch (status) {
        SIM_STATUS(SUCCESS, "success");
        SIM_STATUS(NOT_INITIALIZED, "the library was not initialized");
        SIM_STATUS(ALLOC_FAILED, "the resource allocation failed");
        SIM_STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function");
        SIM_STATUS(ARCH_MISMATCH,
                   "the function requires an architectural feature absent from the device");
        SIM_STATUS(MAPPING_ERROR, "an access to GPU memory space failed");
        SIM_STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU");
        SIM_STATUS(INTERNAL_ERROR, "an internal operation failed");
        SIM_STATUS(NOT_SUPPORTED, "the requested functionality is not supported");
        SIM_STATUS(LICENSE_ERROR, "the license check failed");
    }
#undef SIM_STATUS
    return {"unrecognized status", "unrecognized status"};
}

template <typename Setting>
cublasStatus_t set(cublasHandle_t handle, Setting cublasContext::*setting, Setting value) {
    if (!Contexts::exists(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    handle->*setting = value;
    return CUBLAS_STATUS_SUCCESS;
}

template <typename Setting>
cublasStatus_t get(cublasHandle_t handle, Setting cublasContext::*setting, Setting* value) {
    if (!Contexts::exists(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (value == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
    *value = handle->*setting;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t transfer(int rows, int columns, int elementBytes, const void* from, int fromStride,
                        void* to, int toStride, cudaMemcpyKind kind) {
    if (rows < 0 || columns < 0 || elementBytes <= 0 || fromStride <= 0 || toStride <= 0) {
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    const std::size_t size = elementBytes;
    const cudaError_t error = fromStride == rows && toStride == rows
                                  ? cudaMemcpy(to, from, size * rows * columns, kind)
                                  : cudaMemcpy2D(to, size * toStride, from, size * fromStride,
                                                 size * rows, columns, kind);
    return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace
}  // namespace sim::blas

namespace blas = sim::blas;

const char* cublasGetStatusName(cublasStatus_t status) { return blas::nameAndText(status).first; }
const char* cublasGetStatusString(cublasStatus_t status) {
    return blas::nameAndText(status).second;
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    if (handle == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
    *handle = blas::Contexts::create();
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    if (!blas::Contexts::destroy(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    cudaDeviceSynchronize();
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
    if (version == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return blas::set(handle, &cublasContext::stream, stream);
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
    return blas::get(handle, &cublasContext::stream, stream);
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    return blas::set(handle, &cublasContext::pointerMode, mode);
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
    return blas::get(handle, &cublasContext::pointerMode, mode);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    return blas::set(handle, &cublasContext::mathMode, mode);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
    return blas::get(handle, &cublasContext::mathMode, mode);
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int elementBytes, const void* A, int lda,
                               void* B, int ldb) {
    return blas::transfer(rows, columns, elementBytes, A, lda, B, ldb, cudaMemcpyHostToDevice);
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int elementBytes, const void* A, int lda,
                               void* B, int ldb) {
    return blas::transfer(rows, columns, elementBytes, A, lda, B, ldb, cudaMemcpyDeviceToHost);
}

cublasStatus_t cublasSetVector(int n, int elementBytes, const void* x, int incx, void* y,
                               int incy) {
    return cublasSetMatrix(1, n, elementBytes, x, incx, y, incy);
}

cublasStatus_t cublasGetVector(int n, int elementBytes, const void* x, int incx, void* y,
                               int incy) {
    return cublasGetMatrix(1, n, elementBytes, x, incx, y, incy);
}
