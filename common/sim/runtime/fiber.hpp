// A stack on which simulated threads run, and from which they can step aside.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Pushes the registers that a call must keep, stores the stack pointer in `from`, and pops them
// from the stack at `to`.
extern "C" void simSwitchStacks(std::byte** from, std::byte* to);

namespace sim {

// Where a fiber, or the scheduler, goes on when it is next switched to.
class Context {
public:
    // Call it on the one that is running. It returns when another switches back.
    void switchTo(const Context& next) { simSwitchStacks(&stackPointer_, next.stackPointer_); }

protected:
    std::byte* stackPointer_ = nullptr;
};

class Fiber : public Context {
public:
    Fiber();
    Fiber(const Fiber&) = delete;
    Fiber& operator=(const Fiber&) = delete;

    // Forgets what the fiber was doing: the next switch to it calls `work`, which must not return.
    void reset(void (*work)());

    // All that a waiting fiber is: the part of its stack that is in use.
    std::vector<std::byte> image() const { return {stackPointer_, stack_.data() + stack_.size()}; }
    void restore(std::span<const std::byte> image);

    std::span<const std::byte> stack() const { return stack_; }

private:
    std::span<std::byte> stack_;
};

}  // namespace sim
