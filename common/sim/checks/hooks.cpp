// The functions that the compiler calls from instrumented code. Their names are ThreadSanitizer's.
#include "checks/hooks.hpp"

#include <fmt/format.h>

#include "checks/host_checker.hpp"
#include "checks/kernel_checker.hpp"
#include "checks/launch_checker.hpp"
#include "checks/report.hpp"
#include "runtime/debugger.hpp"
#include "runtime/modules.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

// It takes the access apart, so that the caller needs no stack frame.
[[gnu::noinline]] void checkFully(const std::byte* address, std::size_t bytes, bool isWrite,
                                  const void* site, bool isScalar) {
    const Access access{address, bytes, isWrite, site, isScalar};
    if (running == Running::kernel) {
        if (isSliceOver()) kernelChecker().endTimeSlice();
        kernelChecker().check(access);
    } else {
        if (isSliceOver()) {
            sampleHostAddress(address);
            enforceLimits();
        }
        checkHostAccess(access);
    }
}

template <std::size_t bytes, bool isWrite>
[[gnu::noinline]] void checkWithoutShortcut(const std::byte* address, const void* site) {
    const Access access{address, bytes, isWrite, site};
    const Running who = running;
    if (who == Running::simulator) return;
    const bool isDone =
        !spendWork() &&
        (who == Running::kernel ? kernelChecker().checkQuickly(access) : checkHostQuickly(access));
    if (!isDone) checkFully(access.address, access.bytes, access.isWrite, access.site, true);
}

// This runs up to a billion times a second.
template <std::size_t bytes, bool isWrite>
[[gnu::always_inline]] inline void checkAccess(const std::byte* address, const void* site) {
    if (!isWrite && inputs.takeRead<bytes>(address)) return;
    checkWithoutShortcut<bytes, isWrite>(address, site);
}

// UndefinedBehaviorSanitizer's description of an array and its index.
struct IndexedArray {
    struct Type {
        std::uint16_t kind;
        std::uint16_t signAndWidth;
        char name[1];
    };

    const char* file;
    std::uint32_t line;
    std::uint32_t column;
    const Type* array;
    const Type* index;
};

std::int64_t valueOf(std::uintptr_t index, const IndexedArray::Type& type) {
    const unsigned unusedBits = 64 - (1U << (type.signAndWidth >> 1U));
    const bool isSigned = (type.signAndWidth & 1U) != 0;
    return isSigned ? static_cast<std::int64_t>(index << unusedBits) >> unusedBits
                    : static_cast<std::int64_t>(index);
}

// Runs after the program's own static destructors.
[[gnu::destructor(102)]] void reportAtExit() {
    if (checking) finishNormally();
}

}  // namespace

void checkRange(const void* address, std::size_t bytes, bool isWrite, const void* site) {
    if (bytes == 0 || running == Running::simulator) return;
    spendWork();
    checkFully(static_cast<const std::byte*>(address), bytes, isWrite, site, false);
}

}  // namespace sim

#define SIM_HOOK(name, bytes, isWrite)                                          \
    void name(const std::byte* address) {                                       \
        sim::checkAccess<bytes, isWrite>(address, __builtin_return_address(0)); \
    }
#define SIM_UNALIGNED_HOOKS(bytes)                                           \
    void __tsan_unaligned_read##bytes(const void* address) {                 \
        sim::checkRange(address, bytes, false, __builtin_return_address(0)); \
    }                                                                        \
    void __tsan_unaligned_write##bytes(const void* address) {                \
        sim::checkRange(address, bytes, true, __builtin_return_address(0));  \
    }
#define SIM_HOOKS(bytes)                       \
    SIM_HOOK(__tsan_read##bytes, bytes, false) \
    SIM_HOOK(__tsan_write##bytes, bytes, true) \
    SIM_UNALIGNED_HOOKS(bytes)

// The host's own atomics, as in std::shared_ptr, are only carried out.
#define SIM_FETCH(bits, Word, name, builtin)                         \
    Word __tsan_atomic##bits##_##name(Word* cell, Word value, int) { \
        return builtin(cell, value, __ATOMIC_SEQ_CST);               \
    }
#define SIM_COMPARE(bits, Word, strength)                                                          \
    bool __tsan_atomic##bits##_compare_exchange_##strength(Word* cell, Word* expected, Word value, \
                                                           int, int) {                             \
        return __atomic_compare_exchange_n(cell, expected, value, false, __ATOMIC_SEQ_CST,         \
                                           __ATOMIC_SEQ_CST);                                      \
    }
#define SIM_ATOMICS(bits, Word)                                                                 \
    Word __tsan_atomic##bits##_load(const Word* cell, int) {                                    \
        return __atomic_load_n(cell, __ATOMIC_SEQ_CST);                                         \
    }                                                                                           \
    void __tsan_atomic##bits##_store(Word* cell, Word value, int) {                             \
        __atomic_store_n(cell, value, __ATOMIC_SEQ_CST);                                        \
    }                                                                                           \
    Word __tsan_atomic##bits##_compare_exchange_val(Word* cell, Word expected, Word value, int, \
                                                    int) {                                      \
        return __sync_val_compare_and_swap(cell, expected, value);                              \
    }                                                                                           \
    SIM_COMPARE(bits, Word, strong)                                                             \
    SIM_COMPARE(bits, Word, weak)                                                               \
    SIM_FETCH(bits, Word, exchange, __atomic_exchange_n)                                        \
    SIM_FETCH(bits, Word, fetch_add, __atomic_fetch_add)                                        \
    SIM_FETCH(bits, Word, fetch_sub, __atomic_fetch_sub)                                        \
    SIM_FETCH(bits, Word, fetch_and, __atomic_fetch_and)                                        \
    SIM_FETCH(bits, Word, fetch_or, __atomic_fetch_or)                                          \
    SIM_FETCH(bits, Word, fetch_xor, __atomic_fetch_xor)

extern "C" {

// Every instrumented object calls this before its static constructors: at the start, or in dlopen.
void __tsan_init() {
    const sim::SimulatorScope scope;
    sim::addModule(__builtin_return_address(0)).isChecked = true;
    if (sim::checking) return;
    sim::addModule(&sim::checking);  // the executable
    sim::workChecker = &sim::the<sim::LaunchChecker>();
    if (!sim::the<sim::Settings>().traceFile.empty()) sim::tracer = &sim::the<sim::Tracer>();
    sim::checking = true;
    sim::startWatchdog();
    const std::string& debug = sim::the<sim::Settings>().debug;
    if (!debug.empty()) sim::debugger = new sim::Debugger(debug);
}

SIM_HOOKS(1)
SIM_HOOKS(2)
SIM_HOOKS(4)
SIM_HOOKS(8)
SIM_HOOKS(16)

void __tsan_read_range(const void* address, std::size_t bytes) {
    sim::checkRange(address, bytes, false, __builtin_return_address(0));
}

void __tsan_write_range(const void* address, std::size_t bytes) {
    sim::checkRange(address, bytes, true, __builtin_return_address(0));
}

SIM_ATOMICS(8, std::uint8_t)
SIM_ATOMICS(16, std::uint16_t)
SIM_ATOMICS(32, std::uint32_t)
SIM_ATOMICS(64, std::uint64_t)
void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int) {}
void __tsan_vptr_read(void**) {}
void __tsan_vptr_update(void**, void*) {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}

// At each basic block of a profiled object.
void __sanitizer_cov_trace_pc() {
    if (sim::running != sim::Running::kernel) return;
    sim::kernelChecker().step(__builtin_return_address(0), __builtin_frame_address(0));
}

// At an index outside a declared array, which may be a row of a larger one or a local variable.
void cudaSimBadIndex(const sim::IndexedArray* subject, std::uintptr_t index) {
    const sim::SimulatorScope scope;
    if (scope.caller() == sim::Running::kernel) sim::kernelChecker().noteThreadFault();
    const auto describe = [&](sim::Finding& finding) {
        finding.reason = sim::Reason::arrayIndex;
        finding.index = sim::valueOf(index, *subject->index);
        finding.message = fmt::format("index {} is outside an array of type {}",
                                      sim::grouped(*finding.index), &subject->array->name[0]);
    };
    sim::reportAt(__builtin_return_address(0), sim::Kind::outOfBounds, sim::Severity::error,
                  describe);
}

}  // extern "C"
