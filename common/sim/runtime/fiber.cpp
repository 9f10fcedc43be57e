#include "runtime/fiber.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "runtime/context.hpp"

// A barrier switches once for each thread. Libraries also save the floating-point modes there, and
// leave by a jump that the processor mispredicts, which makes a switch twice as slow as this one.
// `FirstFrame` is what it pops to enter a new fiber, whose null return address ends a stack walk.
#if defined(__x86_64__)
asm(R"(
    .pushsection .text
    .globl simSwitchStacks
    .hidden simSwitchStacks
    .type simSwitchStacks, @function
    .p2align 4
simSwitchStacks:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
    .popsection
)");

struct FirstFrame {
    void* registers[6] = {};
    void (*work)();
    void* returnAddress = nullptr;
};
#elif defined(__aarch64__)
asm(R"(
    .pushsection .text
    .globl simSwitchStacks, simEnterFiber
    .hidden simSwitchStacks, simEnterFiber
    .type simSwitchStacks, %function
    .p2align 4
simSwitchStacks:
    stp x19, x30, [sp, -160]!; stp x20, x21, [sp, 16]; stp x22, x23, [sp, 32]
    stp x24, x25, [sp, 48]; stp x26, x27, [sp, 64]; stp x28, x29, [sp, 80]
    stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]; stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]
    mov x2, sp; str x2, [x0]
    mov sp, x1
    ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]; ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]
    ldp x24, x25, [sp, 48]; ldp x26, x27, [sp, 64]; ldp x28, x29, [sp, 80]
    ldp x20, x21, [sp, 16]; ldp x22, x23, [sp, 32]; ldp x19, x30, [sp], 160
    ret
simEnterFiber:
    mov x30, xzr; mov x16, x19; br x16
    .popsection
)");

extern "C" void simEnterFiber();

struct FirstFrame {
    void (*work)();
    void (*entry)() = simEnterFiber;
    void* registers[18] = {};
};
#else
#error "The simulator needs an x86-64 or ARM64 processor."
#endif

namespace sim {
namespace {

constexpr std::size_t kStackBytes = 640 << 10;  // a GPU thread has 512 KiB at most
constexpr std::size_t kGuardBytes = 64 << 10;

std::span<std::byte> mapStack() {
    void* start = mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (start == MAP_FAILED) refuse("this machine has too little memory for the threads' stacks");
    mprotect(start, kGuardBytes, PROT_NONE);

    // Stacks that all began at the same place in a page would evict each other from the cache.
    thread_local std::size_t stagger = 0;
    stagger = (stagger + 256) % 2048;
    return {static_cast<std::byte*>(start) + kGuardBytes, kStackBytes - stagger};
}

}  // namespace

Fiber::Fiber() : stack_(mapStack()) {}

void Fiber::reset(void (*work)()) {
    stackPointer_ = stack_.last(sizeof(FirstFrame)).data();
    new (stackPointer_) FirstFrame{.work = work};
}

void Fiber::restore(std::span<const std::byte> image) {
    stackPointer_ = stack_.last(image.size()).data();
    std::ranges::copy(image, stackPointer_);
}

}  // namespace sim
