// What a trace is made of: see "The trace" in docs/simulator.md. It needs neither CUDA's headers
// nor the library, so a program that reads traces can include it.
#pragma once

#include <cstdint>

namespace sim {

enum class Deed : std::uint8_t {
    read,
    write,
    atomic,
    barrier,
    warpCall,  // a shuffle, a vote or __syncwarp
    // These four are only in code that was compiled with --steps.
    line,
    assign,  // `subject` is a variable
    decide,  // the value is that of a condition
    point,   // the variable `subject` now points to `cell`, of the buffer whose place is the value
};

// One thing that one thread did.
struct Event {
    static constexpr std::uint16_t kHost = 0xFFFF;  // in the place of a launch

    // The flags.
    static constexpr std::uint8_t kOutside = 1;    // the cell is not in the buffer
    static constexpr std::uint8_t kUnwritten = 2;  // a read of what nothing has written
    static constexpr std::uint8_t kContinues = 4;  // a further cell of a wide access
    static constexpr std::uint8_t kAlone = 8;      // the thread's other events may be left out

    double value = 0;  // as read, or as the write left it; NaN if it is no number
    std::int32_t cell = 0;
    std::uint32_t turn = 0;  // the same for the lanes that do it together; profiled code only
    std::uint32_t block = 0;
    std::uint16_t thread = 0;
    std::uint16_t launch = 0;  // this and the next two are places in the lists of the trace's JSON
    std::uint16_t line = 0;
    std::uint16_t subject = 0;
    std::uint16_t interval = 0;  // how many barriers the block has passed
    Deed deed = Deed::line;
    std::uint8_t flags = 0;

    bool is(std::uint8_t flag) const { return (flags & flag) != 0; }
    bool reads() const { return deed == Deed::read || deed == Deed::atomic; }
    bool writes() const { return deed == Deed::write || deed == Deed::atomic; }
};
static_assert(sizeof(Event) == 32);

// The events lie beside the JSON, in a file with this after its name.
inline constexpr char kEventsSuffix[] = ".events";

}  // namespace sim
