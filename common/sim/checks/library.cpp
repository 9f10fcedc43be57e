// What a checked object calls in the place of the C and C++ libraries: see compiler/annotate.cpp.
#include <sys/time.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <new>

#include "checks/hooks.hpp"
#include "checks/limits.hpp"
#include "runtime/allocation.hpp"
#include "runtime/arena.hpp"
#include "runtime/context.hpp"
#include "runtime/copies.hpp"
#include "runtime/grid.hpp"
#include "runtime/timeline.hpp"

namespace sim {
namespace {

// Each tracked block costs a few hundred bytes, and some programs allocate every row of every
// image.
constexpr std::size_t kMostHostBuffers = 200000;
constexpr std::size_t kAbsurdBytes = std::size_t{1} << 44;
std::size_t hostBuffers = 0;

// Null when the real heap should serve the call.
void* allocateTracked(std::size_t bytes, const void* site) {
    if (running == Running::simulator) return nullptr;
    requireCertainty();
    const ApiCall call;
    if (hostBuffers == kMostHostBuffers) return nullptr;
    if (bytes > kAbsurdBytes) return nullptr;  // the real heap refuses it
    enforceMemoryLimit(bytes);
    const Space space = call.caller() == Running::kernel ? Space::device : Space::host;
    const Buffer* buffer = createBuffer(bytes, space, site);
    if (buffer == nullptr) return nullptr;
    ++hostBuffers;
    return buffer->data;
}

// Returns false when the pointer is the real heap's.
bool freeTracked(void* pointer, const char* function, const void* site) {
    if (running == Running::simulator && !arena.contains(pointer)) return false;
    requireCertainty();
    const ApiCall call;
    if (!arena.contains(pointer)) {
        forgetHostBlock(pointer);
        return false;
    }
    if (mayFree(pointer, call.caller() == Running::kernel ? Space::device : Space::host,
                function)) {
        freeBuffer(*arena.find(pointer), site);
        --hostBuffers;
    }
    return true;
}

// The time of a clock that is frozen, or that shows estimates.
std::optional<std::chrono::nanoseconds> readClock() {
    if (running != Running::host) return std::nullopt;
    const ApiCall call;
    const auto milliseconds = the<Timeline>().readHostClock();
    if (!milliseconds) return std::nullopt;
    return std::chrono::nanoseconds(std::llround(*milliseconds * 1e6));
}

}  // namespace
}  // namespace sim

extern "C" {

// ---- The heap

void* cudaSimMalloc(std::size_t bytes) {
    void* tracked = sim::allocateTracked(bytes, __builtin_return_address(0));
    return tracked != nullptr ? tracked : std::malloc(bytes);
}

void* cudaSimCalloc(std::size_t count, std::size_t size) {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) return nullptr;
    void* tracked = sim::allocateTracked(bytes, __builtin_return_address(0));
    return tracked != nullptr ? std::memset(tracked, 0, bytes) : std::calloc(count, size);
}

void cudaSimFree(void* pointer) {
    if (!sim::freeTracked(pointer, "free", __builtin_return_address(0))) std::free(pointer);
}

// A block that grows moves to the real heap, which can grow it again without a copy.
void* cudaSimRealloc(void* pointer, std::size_t bytes) {
    const sim::Buffer* old = sim::arena.find(pointer);
    if (old == nullptr) return std::realloc(pointer, bytes);
    void* moved = std::malloc(bytes);
    if (moved == nullptr) return nullptr;
    std::memcpy(moved, old->data, std::min(bytes, old->bytes));
    sim::freeTracked(pointer, "realloc", __builtin_return_address(0));
    return moved;
}

ssize_t cudaSimGetline(char** line, std::size_t* room, std::FILE* file) {
    if (sim::arena.contains(*line)) *line = static_cast<char*>(cudaSimRealloc(*line, *room));
    return getline(line, room, file);
}

// The C++ library may free what this gives, so on the host it comes from the real heap.
void* cudaSimNew(std::size_t bytes) {
    if (sim::running == sim::Running::simulator) return operator new(bytes);
    const void* site = __builtin_return_address(0);
    if (sim::running == sim::Running::kernel) return sim::allocateTracked(bytes, site);
    const sim::ApiCall call;
    sim::enforceMemoryLimit(bytes);
    void* block = operator new(bytes);
    sim::rememberHostBlock(block, bytes, site);
    return block;
}

void* cudaSimNewArray(std::size_t bytes) {
    void* tracked = sim::allocateTracked(bytes, __builtin_return_address(0));
    return tracked != nullptr ? tracked : operator new[](bytes);
}

void cudaSimDelete(void* pointer) {
    if (!sim::freeTracked(pointer, "delete", __builtin_return_address(0))) operator delete(pointer);
}

void cudaSimDeleteArray(void* pointer) {
    if (sim::freeTracked(pointer, "delete[]", __builtin_return_address(0))) return;
    operator delete[](pointer);
}

// ---- Functions that touch memory out of the compiler's sight

void* cudaSimMemmove(void* destination, const void* source, std::size_t bytes) {
    sim::checkRange(source, bytes, false, __builtin_return_address(0));
    sim::checkRange(destination, bytes, true, __builtin_return_address(0));
    return std::memmove(destination, source, bytes);
}

void* cudaSimMemset(void* destination, int value, std::size_t bytes) {
    sim::checkRange(destination, bytes, true, __builtin_return_address(0));
    return std::memset(destination, value, bytes);
}

std::size_t cudaSimFread(void* destination, std::size_t size, std::size_t count, std::FILE* file) {
    const std::size_t items = std::fread(destination, size, count, file);
    sim::checkRange(destination, items * size, true, __builtin_return_address(0));
    return items;
}

std::size_t cudaSimFwrite(const void* source, std::size_t size, std::size_t count,
                          std::FILE* file) {
    sim::checkRange(source, size * count, false, __builtin_return_address(0));
    return std::fwrite(source, size, count, file);
}

// ---- Clocks

std::clock_t cudaSimClock() {
    if (sim::running == sim::Running::kernel) return clock64();
    using Ticks = std::chrono::duration<std::clock_t, std::ratio<1, CLOCKS_PER_SEC>>;
    const auto frozen = sim::readClock();
    return frozen ? std::chrono::round<Ticks>(*frozen).count() : std::clock();
}

int cudaSimClockGettime(clockid_t clock, timespec* time) {
    const auto frozen = sim::readClock();
    if (!frozen) return clock_gettime(clock, time);
    *time = {frozen->count() / std::nano::den, frozen->count() % std::nano::den};
    return 0;
}

int cudaSimTimespecGet(timespec* time, int base) {
    cudaSimClockGettime(CLOCK_REALTIME, time);
    return base;
}

int cudaSimGettimeofday(timeval* time, void* /*zone*/) {
    timespec precise{};
    cudaSimClockGettime(CLOCK_REALTIME, &precise);
    TIMESPEC_TO_TIMEVAL(time, &precise);
    return 0;
}

// A time point is returned as its count of nanoseconds.

std::int64_t cudaSimSteadyClock() {
    return sim::readClock().value_or(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::int64_t cudaSimSystemClock() {
    return sim::readClock().value_or(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // extern "C"
