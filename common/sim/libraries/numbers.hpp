// Elements whose type is known only at run time. A double holds each of them exactly.
#pragma once

#include <library_types.h>

#include <cstddef>
#include <cstdint>
#include <sim/float16.hpp>

namespace sim {

inline std::size_t bytesOf(cudaDataType type) {
    switch (type) {
        case CUDA_R_64F: return 8;
        case CUDA_R_32F:
        case CUDA_R_32I: return 4;
        case CUDA_R_16F:
        case CUDA_R_16BF: return 2;
        default: return 1;
    }
}

inline cuda_sim::Format formatOf(cudaDataType type) {
    return type == CUDA_R_16F ? cuda_sim::Format::half : cuda_sim::Format::bfloat16;
}

inline double loadNumber(cudaDataType type, const void* array, std::ptrdiff_t index = 0) {
    switch (type) {
        case CUDA_R_64F: return static_cast<const double*>(array)[index];
        case CUDA_R_32F: return static_cast<const float*>(array)[index];
        case CUDA_R_32I: return static_cast<const std::int32_t*>(array)[index];
        case CUDA_R_8I: return static_cast<const std::int8_t*>(array)[index];
        case CUDA_R_8U: return static_cast<const std::uint8_t*>(array)[index];
        default:
            return cuda_sim::widen(static_cast<const std::uint16_t*>(array)[index], formatOf(type));
    }
}

// No result has 8 bits. An integer that is too large wraps around.
inline void storeNumber(double value, cudaDataType type, void* array, std::ptrdiff_t index = 0) {
    if (type == CUDA_R_64F) {
        static_cast<double*>(array)[index] = value;
    } else if (type == CUDA_R_32F) {
        static_cast<float*>(array)[index] = static_cast<float>(value);
    } else if (type == CUDA_R_32I) {
        static_cast<std::uint32_t*>(array)[index] = static_cast<std::int64_t>(value);
    } else {
        static_cast<std::uint16_t*>(array)[index] = cuda_sim::narrow(value, formatOf(type));
    }
}

}  // namespace sim
