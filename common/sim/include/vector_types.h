// dim3, and the vectors from char1 to double4 with the alignment that they have on a GPU.
#pragma once
#define __VECTOR_TYPES_H__

// g++ stores a function's result, as in `out[i] = make_float4(...)`, without telling the checks.
// An assignment operator brings that store into view, still as one wide access.
#ifdef CUDA_SIM_SHOW_VECTOR_STORES
#define CUDA_SIM_ASSIGNMENT(Vector)                                              \
    __attribute__((always_inline)) Vector& operator=(const Vector& other) {      \
        struct alignas(Vector) Whole {                                           \
            char bytes[sizeof(Vector)];                                          \
        };                                                                       \
        *reinterpret_cast<Whole*>(this) = reinterpret_cast<const Whole&>(other); \
        return *this;                                                            \
    }
#else
#define CUDA_SIM_ASSIGNMENT(Vector)
#endif

// clang-format off
#define CUDA_SIM_VECTORS(name, Scalar)                                                             \
    struct name##1 { Scalar x; };                                                                  \
    struct alignas(2 * sizeof(Scalar)) name##2 { Scalar x, y; CUDA_SIM_ASSIGNMENT(name##2) };      \
    struct name##3 { Scalar x, y, z; CUDA_SIM_ASSIGNMENT(name##3) };                               \
    struct alignas(sizeof(Scalar) < 4 ? 4 * sizeof(Scalar) : 16) name##4 {                         \
        Scalar x, y, z, w;                                                                         \
        CUDA_SIM_ASSIGNMENT(name##4)                                                               \
    };                                                                                             \
    constexpr name##1 make_##name##1(Scalar x) { return {x}; }                                     \
    constexpr name##2 make_##name##2(Scalar x, Scalar y) { return {x, y}; }                        \
    constexpr name##3 make_##name##3(Scalar x, Scalar y, Scalar z) { return {x, y, z}; }           \
    constexpr name##4 make_##name##4(Scalar x, Scalar y, Scalar z, Scalar w) { return {x, y, z, w}; }
// clang-format on

CUDA_SIM_VECTORS(char, signed char)
CUDA_SIM_VECTORS(uchar, unsigned char)
CUDA_SIM_VECTORS(short, short)
CUDA_SIM_VECTORS(ushort, unsigned short)
CUDA_SIM_VECTORS(int, int)
CUDA_SIM_VECTORS(uint, unsigned)
CUDA_SIM_VECTORS(long, long)
CUDA_SIM_VECTORS(ulong, unsigned long)
CUDA_SIM_VECTORS(longlong, long long)
CUDA_SIM_VECTORS(ulonglong, unsigned long long)
CUDA_SIM_VECTORS(float, float)
CUDA_SIM_VECTORS(double, double)
#undef CUDA_SIM_VECTORS

// CUDA 13 names the alignment of a vector of 32 bytes: double4_16a, or double4_32a.
// clang-format off
#define CUDA_SIM_WIDE_VECTOR(name, Scalar, bytes)                                                  \
    struct alignas(bytes) name { Scalar x, y, z, w; CUDA_SIM_ASSIGNMENT(name) };                   \
    constexpr name make_##name(Scalar x, Scalar y, Scalar z, Scalar w) { return {x, y, z, w}; }
#define CUDA_SIM_WIDE_VECTORS(name, Scalar)                                                        \
    CUDA_SIM_WIDE_VECTOR(name##4_16a, Scalar, 16) CUDA_SIM_WIDE_VECTOR(name##4_32a, Scalar, 32)
// clang-format on
CUDA_SIM_WIDE_VECTORS(long, long)
CUDA_SIM_WIDE_VECTORS(ulong, unsigned long)
CUDA_SIM_WIDE_VECTORS(longlong, long long)
CUDA_SIM_WIDE_VECTORS(ulonglong, unsigned long long)
CUDA_SIM_WIDE_VECTORS(double, double)
#undef CUDA_SIM_WIDE_VECTORS
#undef CUDA_SIM_WIDE_VECTOR
#undef CUDA_SIM_ASSIGNMENT

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth) {}
    constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
