// Loading images and pooling them. With a sample in each lane, these are the reference's loops.
#pragma once

#include "engines/cpu/vectors/vector.hpp"

namespace lab::lenet::cpu {
namespace {

inline void interleave(const std::uint8_t* const* images, float* output, int pixels) {
    for (int pixel = 0; pixel < pixels; ++pixel) {
        IntVector bytes{};
        for (int lane = 0; lane < kLanes; ++lane) bytes[lane] = images[lane][pixel];
        asVectors(output)[pixel] = __builtin_convertvector(bytes, Vector) / 255;
    }
}

// Where the pixels of one window lie, from its top left corner.
struct Window {
    int side, stride;

    float share() const { return 1.0F / static_cast<float>(side * side); }

    template <typename Visit>
    void forEachPixel(Visit visit) const {
        for (int i = 0; i < side; ++i)
            for (int j = 0; j < side; ++j) visit(i * stride + j);
    }

    Vector mean(const Vector* corner) const {
        Vector sum{};
        forEachPixel([&](int pixel) { sum += corner[pixel]; });
        return sum * share();
    }

    // NaN, if there is one: nothing else differs from itself.
    Vector maximum(const Vector* corner) const {
        Vector best = corner[0];
        forEachPixel([&](int pixel) {
            const Vector value = corner[pixel];
            best = value > best ? value : best;
            best = value != value ? value : best;  // NOLINT(misc-redundant-expression)
        });
        return best;
    }
};

// Calls visit(window, index of its corner, index of its output) for every window.
template <typename Visit>
void forEachWindow(PoolShape s, Visit visit) {
    const int height = s.outHeight();
    const int width = s.outWidth();
    for (int plane = 0, out = 0; plane < s.planes; ++plane) {
        for (int row = 0; row < height; ++row, out += width) {
            const int in = s.inIndex(plane, row * s.window, 0);
            // Spelling out the usual size lets the compiler unroll the window.
            if (s.window == 2) {
                for (int col = 0; col < width; ++col)
                    visit(Window{2, s.width}, in + col * 2, out + col);
            } else {
                for (int col = 0; col < width; ++col)
                    visit(Window{s.window, s.width}, in + col * s.window, out + col);
            }
        }
    }
}

inline void poolForward(Pooling pooling, const float* input, float* output, PoolShape s) {
    const Vector* x = asVectors(input);
    Vector* y = asVectors(output);
    if (pooling == Pooling::Mean)
        forEachWindow(s, [=](Window window, int in, int out) { y[out] = window.mean(x + in); });
    else
        forEachWindow(s, [=](Window window, int in, int out) { y[out] = window.maximum(x + in); });
}

inline void poolBackward(Pooling pooling, const float* input, const float* gradOutput,
                         float* gradInput, PoolShape s) {
    const Vector* x = asVectors(input);
    const Vector* gradY = asVectors(gradOutput);
    Vector* gradX = asVectors(gradInput);
    const bool hasLeftovers = s.height % s.window != 0 || s.width % s.window != 0;
    if (hasLeftovers) std::memset(gradInput, 0, s.inCount() * sizeof(Vector));

    if (pooling == Pooling::Mean) {
        forEachWindow(s, [=](Window window, int in, int out) {
            const Vector share = gradY[out] * window.share();
            window.forEachPixel([&](int pixel) { gradX[in + pixel] = share; });
        });
    } else {
        forEachWindow(s, [=](Window window, int in, int out) {
            const Vector maximum = window.maximum(x + in);
            Vector unclaimed = gradY[out];  // the first of equal maxima takes it all
            window.forEachPixel([&](int pixel) {
                const auto loses = x[in + pixel] < maximum;
                gradX[in + pixel] = loses ? Vector{} : unclaimed;
                unclaimed = loses ? unclaimed : Vector{};
            });
        });
    }
}

}  // namespace
}  // namespace lab::lenet::cpu
