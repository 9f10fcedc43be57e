// The copy behind every memcpy_async. It is done at once, so waiting for it takes only a barrier.
#pragma once

#include "../cuda_runtime.h"

namespace cuda_sim {

template <typename Piece>
CUDA_SIM_INLINE void copyPieces(void* destination, const void* source, size_t bytes, size_t rank,
                                size_t threads) {
    for (size_t piece = rank; piece < bytes / sizeof(Piece); piece += threads) {
        static_cast<Piece*>(destination)[piece] = static_cast<const Piece*>(source)[piece];
    }
}

// The share of one thread among `threads`.
CUDA_SIM_INLINE void copyShare(void* destination, const void* source, size_t bytes, size_t rank = 0,
                               size_t threads = 1) {
    const size_t ends =
        reinterpret_cast<size_t>(destination) | reinterpret_cast<size_t>(source) | bytes;
    if (ends % sizeof(unsigned) == 0) {
        copyPieces<unsigned>(destination, source, bytes, rank, threads);
    } else {
        copyPieces<char>(destination, source, bytes, rank, threads);
    }
}

}  // namespace cuda_sim

namespace cuda {

// A size, with a promise that it and the addresses are multiples of `Alignment`.
template <size_t Alignment>
struct aligned_size_t {
    explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
    constexpr operator size_t() const { return value; }

    size_t value;
};

}  // namespace cuda
