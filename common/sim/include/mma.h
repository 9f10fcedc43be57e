// WMMA, the interface to the tensor cores. Each lane loads and stores its own share of a tile, so
// the checks see those accesses as they see any other.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#ifdef __CUDACC__
#include "sim/tensor_cores.hpp"

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;  // a float, of which only 10 bits after the point count
}

CUDA_SIM_INLINE float __float_to_tf32(float value) {
    if (!__builtin_isfinite(value)) return value;
    return __uint_as_float((__float_as_uint(value) + 0x1000U) & ~0x1FFFU);
}

namespace detail {

template <typename Type, typename... Choices>
inline constexpr bool kIsOneOf = (std::is_same_v<Type, Choices> || ...);

template <typename Stored>
inline constexpr cudaDataType kDataType = std::is_same_v<Stored, half>          ? CUDA_R_16F
                                          : std::is_same_v<Stored, nv_bfloat16> ? CUDA_R_16BF
                                          : std::is_same_v<Stored, float>       ? CUDA_R_32F
                                          : std::is_same_v<Stored, double>      ? CUDA_R_64F
                                          : std::is_same_v<Stored, int>         ? CUDA_R_32I
                                          : std::is_same_v<Stored, signed char> ? CUDA_R_8I
                                                                                : CUDA_R_8U;

// The fragments that an H100 has.
template <typename Use, int kM, int kN, int kK, typename Value, typename Layout>
constexpr bool exists() {
    constexpr bool isSum = std::is_same_v<Use, accumulator>;
    if (isSum != std::is_void_v<Layout>) return false;
    if (kM == 8 && kN == 8 && kK == 4) return std::is_same_v<Value, double>;
    if (kM == 16 && kN == 16 && kK == 8)
        return isSum ? std::is_same_v<Value, float> : std::is_same_v<Value, precision::tf32>;
    if (kM * kN != 256 || kM < 8 || kN < 8 || kK != 16) return false;
    return isSum ? kIsOneOf<Value, half, float, int>
                 : kIsOneOf<Value, half, nv_bfloat16, signed char, unsigned char>;
}

CUDA_SIM_INLINE int lane() {
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize;
}

template <typename Fragment>
CUDA_SIM_INLINE size_t offsetOf(int lane, int element, unsigned stride, bool byRows) {
    const cuda_sim::TileCell cell =
        cuda_sim::cellOf(lane, element, Fragment::kRows, Fragment::kColumns);
    return byRows ? size_t{stride} * cell.row + cell.column
                  : size_t{stride} * cell.column + cell.row;
}

// The warp loads as one, so the load is ordered with what any of its lanes does before and after.
template <typename Fragment, typename Stored>
CUDA_SIM_INLINE void load(Fragment& tile, const Stored* memory, unsigned stride, bool byRows) {
    const int own = lane();
    __syncwarp();
    for (int element = 0; element < Fragment::num_elements; ++element) {
        tile.x[element] = element < Fragment::kShare
                              ? memory[offsetOf<Fragment>(own, element, stride, byRows)]
                              : tile.x[element - Fragment::kShare];
    }
    __syncwarp();
}

template <typename Fragment>
CUDA_SIM_INLINE cuda_sim::TileProduct::Share shareOf(const Fragment& tile) {
    return {kDataType<typename Fragment::storage_element_type>, tile.x};
}

}  // namespace detail

template <typename Use, int kM, int kN, int kK, typename Value, typename Layout = void>
struct fragment {
    static_assert(detail::exists<Use, kM, kN, kK, Value, Layout>(),
                  "WMMA has no such fragment. The usual one is 16, 16, 16, of half with row_major "
                  "or col_major for matrix_a and matrix_b, and of float for the accumulator.");

    using element_type = Value;
    using storage_element_type =
        std::conditional_t<std::is_same_v<Value, precision::tf32>, float, Value>;

    static constexpr int kRows = std::is_same_v<Use, matrix_b> ? kN : kM;
    static constexpr int kColumns = std::is_same_v<Use, accumulator> ? kN : kK;
    static constexpr int kShare = kRows * kColumns / warpSize;

    // A factor of halves always has 16 elements, some of which repeat the others.
    enum {
        num_elements = std::is_same_v<Value, half> && !std::is_void_v<Layout> ? 16 : kShare,
        num_storage_elements = num_elements,
    };
    alignas(8) storage_element_type x[num_elements];
};

template <typename Fragment>
CUDA_SIM_INLINE void fill_fragment(Fragment& tile,
                                   const typename Fragment::storage_element_type& value) {
    for (auto& element : tile.x) element = value;
}

template <typename Use, int kM, int kN, int kK, typename Value, typename Layout>
CUDA_SIM_INLINE std::enable_if_t<!std::is_void_v<Layout>> load_matrix_sync(
    fragment<Use, kM, kN, kK, Value, Layout>& tile,
    const typename fragment<Use, kM, kN, kK, Value, Layout>::storage_element_type* memory,
    unsigned stride) {
    constexpr bool isTransposed = std::is_same_v<Use, matrix_b>;
    detail::load(tile, memory, stride, std::is_same_v<Layout, row_major> != isTransposed);
}

template <int kM, int kN, int kK, typename Value>
CUDA_SIM_INLINE void load_matrix_sync(fragment<accumulator, kM, kN, kK, Value>& tile,
                                      const std::common_type_t<Value>* memory, unsigned stride,
                                      layout_t layout) {
    detail::load(tile, memory, stride, layout == mem_row_major);
}

template <int kM, int kN, int kK, typename Value>
CUDA_SIM_INLINE void store_matrix_sync(std::common_type_t<Value>* memory,
                                       const fragment<accumulator, kM, kN, kK, Value>& tile,
                                       unsigned stride, layout_t layout) {
    using Fragment = fragment<accumulator, kM, kN, kK, Value>;
    const int own = detail::lane();
    __syncwarp();
    for (int element = 0; element < Fragment::kShare; ++element) {
        memory[detail::offsetOf<Fragment>(own, element, stride, layout == mem_row_major)] =
            tile.x[element];
    }
    __syncwarp();
}

template <int kM, int kN, int kK, typename Result, typename Factor, typename LayoutA,
          typename LayoutB, typename Addend>
CUDA_SIM_INLINE void mma_sync(fragment<accumulator, kM, kN, kK, Result>& d,
                              const fragment<matrix_a, kM, kN, kK, Factor, LayoutA>& a,
                              const fragment<matrix_b, kM, kN, kK, Factor, LayoutB>& b,
                              const fragment<accumulator, kM, kN, kK, Addend>& c,
                              bool saturates = false) {
    static_assert(std::is_integral_v<Factor> == std::is_integral_v<Result> &&
                      std::is_integral_v<Factor> == std::is_integral_v<Addend> &&
                      (std::is_same_v<Factor, half> || !detail::kIsOneOf<half, Result, Addend>),
                  "The accumulator must be int for 8-bit integers, and float for bfloat16.");
    using detail::shareOf;
    const cuda_sim::TileProduct own{kM,         kN,         kK,         shareOf(d),
                                    shareOf(a), shareOf(b), shareOf(c), saturates};
    cuda_sim::multiplyTiles(cuda_sim::meetWarp(~0U, reinterpret_cast<uintptr_t>(&own)));
    __syncwarp();
}

}  // namespace nvcuda::wmma
#endif
