// The type of a buffer's elements, so that findings can say "1,024 floats".
#pragma once

#include <stddef.h>

#include <type_traits>

// All that compiled CUDA code needs from the simulator is in this namespace. Its name and the names
// of template parameters are long, to stay clear of a program's own names and macros.
namespace cuda_sim {

struct Element {
    const char* name = "byte";
    size_t bytes = 0;      // 0 when the type is unknown
    size_t rowLength = 0;  // of an array that was declared with several dimensions
};

template <typename Value, typename = void>
inline constexpr Element kElement{};
template <typename Value>
inline constexpr Element kElement<Value, std::void_t<decltype(sizeof(Value))>>{"element",
                                                                               sizeof(Value)};
template <>
inline constexpr Element kElement<float>{"float", sizeof(float)};
template <>
inline constexpr Element kElement<double>{"double", sizeof(double)};
template <>
inline constexpr Element kElement<int>{"int", sizeof(int)};
template <>
inline constexpr Element kElement<unsigned>{"unsigned int", sizeof(unsigned)};
template <>
inline constexpr Element kElement<char>{"char", 1};
template <>
inline constexpr Element kElement<unsigned char>{"byte", 1};

template <typename Value>
constexpr Element elementOf(Value* /*pointer*/) {
    Element element = kElement<std::remove_cv_t<std::remove_all_extents_t<Value>>>;
    if constexpr (std::rank_v < Value >> 1)
        element.rowLength = std::extent_v<Value, std::rank_v<Value> - 1>;
    return element;
}

// Any integer goes by the name of int or unsigned int, whatever its width.
template <typename Value>
constexpr Element numberType() {
    if constexpr (std::is_integral_v<Value>)
        return {std::is_signed_v<Value> ? "int" : "unsigned int", sizeof(Value)};
    else
        return kElement<std::remove_cv_t<Value>>;
}

}  // namespace cuda_sim
