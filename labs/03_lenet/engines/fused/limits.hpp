// What the fused engine may count on. Lower limits than the device's run a smaller GPU's path.
#pragma once

#include <cstddef>

namespace lab::lenet {

// Room for one image at a time, and all that a T4 has.
constexpr std::size_t kLeastSharedBytes = 64 * std::size_t{1024};

// The tensor cores need room for two. Every GPU that has TF32 has this much.
constexpr std::size_t kLeastSharedBytesForTf32 = 99 * std::size_t{1024};

// Tf32 lets the tensor cores multiply, with 10 bits after the point in place of 23.
enum class Precision { Fp32, Tf32 };

struct DeviceLimits {
    int multiprocessors = 0;
    std::size_t sharedBytes = 0;  // for one block
    bool gridBarrier = false;
    bool tf32 = false;

    static DeviceLimits ofThisDevice();
};

}  // namespace lab::lenet
