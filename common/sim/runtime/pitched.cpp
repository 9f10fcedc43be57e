// Copies and memsets of rows that lie a pitch apart, as one ordinary call for each row.
#include <cuda_runtime_api.h>

#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/findings.hpp"

namespace {

char* rowOf(const void* start, size_t pitch, size_t row) {
    return static_cast<char*>(const_cast<void*>(start)) + row * pitch;
}

template <typename Call>
cudaError_t forEachRow(size_t rows, size_t rowBytes, size_t narrowestPitch, Call call) {
    const sim::ApiCall whole;
    if (rowBytes > narrowestPitch) {
        sim::report({.kind = sim::Kind::badCopy,
                     .reason = sim::Reason::badPitch,
                     .message = "a row is longer than a pitch"});
        return sim::fail(cudaErrorInvalidPitchValue);
    }
    cudaError_t status = cudaSuccess;
    for (size_t row = 0; row < rows && status != cudaErrorInvalidValue; ++row) status = call(row);
    return status;
}

}  // namespace

cudaError_t cudaMemcpy2D(void* destination, size_t destinationPitch, const void* source,
                         size_t sourcePitch, size_t rowBytes, size_t rows, cudaMemcpyKind kind) {
    return forEachRow(rows, rowBytes, std::min(destinationPitch, sourcePitch), [&](size_t row) {
        return cudaMemcpy(rowOf(destination, destinationPitch, row),
                          rowOf(source, sourcePitch, row), rowBytes, kind);
    });
}

cudaError_t cudaMemcpy2DAsync(void* destination, size_t destinationPitch, const void* source,
                              size_t sourcePitch, size_t rowBytes, size_t rows, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return forEachRow(rows, rowBytes, std::min(destinationPitch, sourcePitch), [&](size_t row) {
        return cudaMemcpyAsync(rowOf(destination, destinationPitch, row),
                               rowOf(source, sourcePitch, row), rowBytes, kind, stream);
    });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
    const auto slice = [](const cudaPitchedPtr& volume, cudaPos corner, size_t z) {
        return rowOf(volume.ptr, volume.pitch, (corner.z + z) * volume.ysize + corner.y) + corner.x;
    };
    const auto [rowBytes, rows, slices] = copy->extent;
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < slices && status == cudaSuccess; ++z) {
        status = cudaMemcpy2D(slice(copy->dstPtr, copy->dstPos, z), copy->dstPtr.pitch,
                              slice(copy->srcPtr, copy->srcPos, z), copy->srcPtr.pitch, rowBytes,
                              rows, copy->kind);
    }
    return status;
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t rowBytes, size_t rows) {
    return forEachRow(rows, rowBytes, pitch, [&](size_t row) {
        return cudaMemset(rowOf(pointer, pitch, row), value, rowBytes);
    });
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t rowBytes, size_t rows,
                              cudaStream_t stream) {
    return forEachRow(rows, rowBytes, pitch, [&](size_t row) {
        return cudaMemsetAsync(rowOf(pointer, pitch, row), value, rowBytes, stream);
    });
}
