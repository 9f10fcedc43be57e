// The kernels of labs 1 and 2 against the double-precision reference, on random sizes.
#include "01_matrix/exercises/exercises.hpp"
#include "02_conv_subsampling/exercises/exercises.hpp"
#include "catch.hpp"
#include "core/distance.hpp"
#include "core/random.hpp"
#include "core/tensor.hpp"
#include "device/buffer.hpp"
#include "reference/layers.hpp"
#include "reference/matrix.hpp"

using namespace lab;

namespace {

struct Input {
    Input(Random& random, int count)
        : exact(convert<double>(random.uniform(count, -1, 1))), device(convert<float>(exact)) {}

    std::vector<double> exact;
    DeviceBuffer<float> device;
};

template <typename Launch>
double errorOf(const std::vector<double>& expected, Launch launch) {
    DeviceBuffer<float> output(std::vector<float>(expected.size(), NAN));
    launch(output.data());
    finishKernels();
    return relativeError(output.download(), expected);
}

constexpr double kTolerance = 1e-5;

}  // namespace

TEST_CASE("the sum of matrices agrees with the reference, whatever the block") {
    Random random(GENERATE(range(0, 20)));
    const int n = random.integer(1, 90);
    const int p = random.integer(1, 90);
    const dim3 block(random.integer(1, 32), random.integer(1, 32));
    const Input left(random, n * p);
    const Input right(random, n * p);
    std::vector<double> sum(left.exact.size());
    reference::matrixAdd(left.exact.data(), right.exact.data(), sum.data(), n, p);

    CAPTURE(n, p, block.x, block.y);
    CHECK(errorOf(sum, [&](float* out) {
              launchMatrixAdd(left.device.data(), right.device.data(), out, n, p, block);
          }) < kTolerance);
}

TEST_CASE("every rung of the product agrees with the reference") {
    Random random(GENERATE(range(0, 20)));
    const int step = random.integer(0, 1) == 0 ? 1 : 4;  // multiples of 4 take the vector loads
    const int n = random.integer(1, 150);
    const int k = step * random.integer(1, 150 / step);
    const int p = step * random.integer(1, 150 / step);
    const Input left(random, n * k);
    const Input right(random, k * p);
    std::vector<double> product(static_cast<std::size_t>(n) * p);
    reference::matrixMult(left.exact.data(), right.exact.data(), product.data(), n, k, p);

    CAPTURE(n, k, p);
    const float* M1 = left.device.data();
    const float* M2 = right.device.data();
    CHECK(errorOf(product, [&](float* out) {
              launchMatrixMult(M1, M2, out, n, k, p, {8, 4});
          }) < kTolerance);
    for (const auto launch : {launchMatrixMultTiled, launchMatrixMultFast})
        CHECK(errorOf(product, [&](float* out) { launch(M1, M2, out, n, k, p); }) < kTolerance);
}

// The products above are so small that they all get the small tile.
TEST_CASE("the fastest product agrees with the reference where it takes the large tile") {
    Random random(1);
    const int n = 1290;  // 11 x 11 large tiles, which nearly fill 132 multiprocessors
    const int k = 12;
    const int p = GENERATE(1284, 1283);  // rows that float4 can load, and rows that it cannot
    const Input left(random, n * k);
    const Input right(random, k * p);
    std::vector<double> product(static_cast<std::size_t>(n) * p);
    reference::matrixMult(left.exact.data(), right.exact.data(), product.data(), n, k, p);

    CHECK(errorOf(product, [&](float* out) {
              launchMatrixMultFast(left.device.data(), right.device.data(), out, n, k, p);
          }) < kTolerance);
}

TEST_CASE("both convolutions of lab 2 agree with the reference") {
    Random random(GENERATE(range(0, 20)));
    const int k = random.integer(1, 9);
    const ConvShape s{1, 1, random.integer(k, 50), random.integer(k, 50), random.integer(1, 7), k};
    const Input image(random, s.inCount());
    const Input filters(random, s.weightCount());
    std::vector<double> maps(s.outCount());
    reference::convForward<double>(image.exact.data(), filters.exact.data(), nullptr, maps.data(),
                                   s);

    CAPTURE(s.height, s.width, k, s.outChannels);
    for (const auto launch : {launchConv2D, launchConv2DTiled}) {
        CHECK(errorOf(maps, [&](float* out) {
                  launch(image.device.data(), filters.device.data(), out, s.height, s.width, k,
                         s.outChannels);
              }) < kTolerance);
    }
}

TEST_CASE("lab 2's pooling and tanh agree with the reference") {
    Random random(GENERATE(range(0, 20)));
    const PoolShape s{random.integer(1, 7), random.integer(2, 70), random.integer(2, 70), 2};
    const Input maps(random, s.inCount());
    std::vector<double> pooled(s.outCount());
    reference::poolForward(Pooling::Mean, maps.exact.data(), pooled.data(), s);
    reference::activationForward({Activation::Tanh}, pooled.data(), pooled.data(), s.outCount());

    CAPTURE(s.planes, s.height, s.width);
    CHECK(errorOf(pooled, [&](float* out) {
              launchMeanPool(maps.device.data(), out, s.planes, s.height, s.width);
              launchTanh(out, s.outCount());
          }) < kTolerance);
}
