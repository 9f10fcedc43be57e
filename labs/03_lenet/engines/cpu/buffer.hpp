// Floats that start on a cache line, so that no vector among them straddles two.
#pragma once

#include <cstddef>
#include <memory>
#include <new>

namespace lab::lenet::cpu {

class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t count) : floats_(new (kCacheLine) float[count]()), count_(count) {}

    float* data() const { return floats_.get(); }

    // Growing loses the values.
    void growTo(std::size_t count) {
        if (count > count_) *this = Buffer(count);
    }

private:
    static constexpr std::align_val_t kCacheLine{64};

    struct Free {
        void operator()(float* floats) const { ::operator delete[](floats, kCacheLine); }
    };
    std::unique_ptr<float, Free> floats_;
    std::size_t count_ = 0;
};

}  // namespace lab::lenet::cpu
