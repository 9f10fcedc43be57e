// What simcc turns CUDA's syntax into. compiler/kernels.cpp and variables.cpp show each use.
#pragma once

#include <initializer_list>
#include <utility>

#include "../cuda_runtime_api.h"
#include "element.hpp"

namespace cuda_sim {

// ---- Launches

enum class Mode { plain, checked, profiled, estimated };

struct Parameter {
    const char* name;
    size_t bytes = 0;  // 0 for a reference, which is not copied
    bool isPointer = false;
    Element element{};  // of what a pointer points to, or else of the value
    bool isRestricted = false;
};

template <typename Value>
inline constexpr bool kIsRestricted = false;
template <typename Value>
inline constexpr bool kIsRestricted<Value* __restrict__> = true;

template <typename Value>
constexpr Parameter parameter(const char* name) {
    if constexpr (std::is_reference_v<Value>) {
        return {name};
    } else if constexpr (std::is_convertible_v<Value, const volatile void*> &&
                         !std::is_class_v<Value> && !std::is_null_pointer_v<Value>) {
        return {name, sizeof(void*), true, elementOf(Value()),
                kIsRestricted<std::remove_cv_t<Value>>};
    } else {
        return {name, sizeof(Value), false, numberType<Value>()};
    }
}

template <typename... Values>
constexpr size_t kBytesOf =
    (0 + ... + sizeof(std::conditional_t<std::is_reference_v<Values>, void*, Values>));

using RunThread = void (*)(const void* body, void* const* values);

struct Kernel {
    const char* name;
    Mode mode;
    int maxThreads;  // from __launch_bounds__, or 0
    std::initializer_list<Parameter> parameters;
    void* const* values;
    const void* body;
    RunThread runThread;
    RunThread countThread;  // in an estimated object: the same, and it reports all that it does
};

constexpr int launchBound(int maxThreads = 0, int /*minBlocks*/ = 0, int /*clusterBlocks*/ = 0) {
    return maxThreads;
}

void configureLaunch(const char* file, int line, dim3 grid, dim3 block = 1, size_t sharedBytes = 0,
                     cudaStream_t stream = nullptr);
void launch(const Kernel& kernel);

// Each thread gets a copy of the arguments' bits, and runs no constructor or destructor for them.
template <typename Value>
constexpr bool kIsObject = std::is_class_v<Value> && !std::is_trivially_copyable_v<Value>;
template <typename Value>
using Own = std::conditional_t<kIsObject<Value>, Value&, Value>;

template <typename Value>
struct alignas(Value) BitsOf {
    char bytes[sizeof(Value)];
};

#ifdef CUDA_SIM_ESTIMATED
#define CUDA_SIM_UNWATCHED __attribute__((no_sanitize("thread"), no_sanitize_coverage))
#define CUDA_SIM_STARTS_THREAD __attribute__((always_inline))
#else
#define CUDA_SIM_UNWATCHED __attribute__((no_sanitize("thread")))
#define CUDA_SIM_STARTS_THREAD CUDA_SIM_UNWATCHED
#endif

// What a thread's parameter is made from: the launch's argument itself, or else a copy in `room`.
template <typename Value>
CUDA_SIM_STARTS_THREAD inline auto& own(
    void* argument, BitsOf<std::conditional_t<kIsObject<Value>, Value, char>>&& room = {}) {
    if constexpr (kIsObject<Value>) {
        return reinterpret_cast<Value&>(room = *static_cast<BitsOf<Value>*>(argument));
    } else {
        // g++ fails at other casts of a __restrict__ pointer.
        return *(std::remove_reference_t<Value>*)argument;
    }
}

template <typename Body, typename Places, typename... Values>
struct Thread;

template <typename Body, size_t... Places, typename... Values>
struct Thread<Body, std::index_sequence<Places...>, Values...> {
    CUDA_SIM_UNWATCHED static void run(const void* body, [[maybe_unused]] void* const* values) {
        (*static_cast<const Body*>(body))(own<Values>(values[Places])...);
    }
#ifdef CUDA_SIM_ESTIMATED
    // simcc leaves its hooks in this copy alone. As nvcc would, it inlines all that a kernel calls.
    __attribute__((flatten)) static void count(const void* body,
                                               [[maybe_unused]] void* const* values) {
        (*static_cast<const Body*>(body))(own<Values>(values[Places])...);
    }
#else
    static constexpr RunThread count = nullptr;
#endif
};

template <typename... Values, typename Body>
void runKernel(const char* name, Mode mode, int maxThreads,
               std::initializer_list<Parameter> parameters, std::initializer_list<void*> values,
               const Body& body) {
    using Each = Thread<Body, std::index_sequence_for<Values...>, Values...>;
    launch({name, mode, maxThreads, parameters, values.begin(), &body, Each::run, Each::count});
}

// ---- Variables, which move into buffers of the simulator's so that their bounds are known

enum class Storage { constant, device, managed };

void* placeVariable(const volatile void* original, size_t bytes, Storage storage, const char* name,
                    Element element);
void* placeShared(const volatile void* original, size_t bytes, const char* name, Element element);
void* placeDynamicShared(const char* name, Element element);

template <typename Variable>
CUDA_SIM_INLINE Variable& place(Variable& original, Storage storage, const char* name) {
    return *static_cast<Variable*>(
        placeVariable(&original, sizeof(Variable), storage, name, elementOf(&original)));
}

template <typename Variable>
CUDA_SIM_INLINE Variable& shared(Variable& original, const char* name) {
    return *static_cast<Variable*>(
        placeShared(&original, sizeof(Variable), name, elementOf(&original)));
}

template <typename Array>
Array& dynamicShared(const char* name) {
    return *static_cast<Array*>(placeDynamicShared(name, elementOf(static_cast<Array*>(nullptr))));
}

// What a kernel's `float sum;` starts as: a NaN whose mark survives arithmetic and conversions.
constexpr float kNeverSet = __builtin_nanf("0x1DEAD0");

// ---- Steps, for a trace: see compiler/steps.cpp

void noteLine();
void noteNumber(const char* name, const volatile void* address, Element type);
void notePointer(const char* name, const volatile void* target);
bool noteDecision(bool condition);

template <typename Value>
CUDA_SIM_INLINE void noteVariable(const char* name, const Value& variable) {
    if constexpr (std::is_arithmetic_v<Value>) {
        constexpr Element kType = numberType<Value>();
        noteNumber(name, &variable, kType);
    } else if constexpr (std::is_pointer_v<Value> &&
                         !std::is_function_v<std::remove_pointer_t<Value>>) {
        notePointer(name, variable);
    } else {
        noteLine();
    }
}

// ---- Names and sizes that only the source knows

void nameNextBuffer(const char* name, Element element);
void noteHostObject(const char* name, const volatile void* address, size_t bytes);

// Lives while an output statement works out its values: to show unwritten memory is no error.
struct Printing {
    Printing();
    ~Printing();
};

template <typename Pointer>
Pointer* named(const char* name, Pointer* result) {
    if constexpr (std::is_pointer_v<Pointer>) nameNextBuffer(name, elementOf(Pointer()));
    return result;
}

template <typename Value>
size_t named(const char* name, Value* type, size_t amount) {
    nameNextBuffer(name, elementOf(type));
    return amount;
}

}  // namespace cuda_sim
