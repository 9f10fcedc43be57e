// The cpu engine against the double-precision reference, with each instruction set that this
// processor can run.
#include "engines/cpu/cpu_engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "catch.hpp"
#include "core/distance.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "engines/cpu/buffer.hpp"
#include "engines/cpu/cpu_trace.hpp"
#include "engines/cpu/gradients.hpp"
#include "network/layer_engine.hpp"
#include "network/network.hpp"
#include "network/reference_operations.hpp"
#include "network/trainer.hpp"
#include "random_images.hpp"

namespace lab::lenet {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Layers of every kind, in any order that fits.
Model randomModel(Random& random) {
    const auto size = [&](int most) { return random.integer(1, most); };
    const auto elementwise = [&] {
        constexpr std::array kWords{"identity",      "tanh",        "sigmoid",    "relu",
                                    "leakyrelu 0.2", "dropout 0.3", "dropout 0.1"};
        return fmt::format(", {}", kWords.at(size(kWords.size()) - 1));
    };
    // Not both: means of bytes often tie, and rounding would then decide which is the maximum.
    const char* pooling = size(2) == 1 ? "meanpool" : "maxpool";
    std::string text = fmt::format("input {}", 2 + size(14));
    text += fmt::format("x{}", 2 + size(14));
    for (int layers = size(6); layers > 0; --layers) {
        const Shape in = parseModel(text + ", dense 1").layers.rbegin()[1].in;  // before flatten
        const int side = std::min(in[1], in[2]);
        const int kind = size(6);
        if (kind <= 2) {
            text += fmt::format(", conv {}", size(13));
            text += fmt::format("@{}", size(std::min(side, 5)));
            if (size(4) == 1) text += " position-bias";
        } else if (kind == 3) {
            text += fmt::format(", {} {}", pooling, std::min(side, 1 + size(2)));
        } else {
            text += kind == 4 ? fmt::format(", pad {}", size(2)) : elementwise();
        }
    }
    for (int layers = size(3); layers > 0; --layers) {
        text += fmt::format(", dense {}", 1 + size(30));
        for (int more = random.integer(0, 2); more > 0; --more) text += elementwise();
    }
    return parseModel(text);
}

std::vector<float> randomParameters(const Model& model, Random& random) {
    std::vector<float> parameters = initialParameters(model, Recipe{});
    for (float& value : parameters) value += random.uniform(-0.02F, 0.02F);  // the biases too
    return parameters;
}

// Calls check(obtained, expected) for each value and gradient of one pass over random images.
template <typename Check>
void checkOnePass(const Model& model, const std::vector<float>& parameters, int batch, Loss loss,
                  Check check) {
    const Dataset data = randomImages(model, batch, batch);
    std::vector<int> order(batch);
    std::iota(order.rbegin(), order.rend(), 0);

    ReferenceOperations<double> reference;
    Network<double> network(reference, model, batch);
    network.parameters().upload(convert<double>(parameters));
    reference.gather(SharedDataset(reference, data).bank(), order.data(), network.images().data(),
                     network.labels().data(), batch);
    network.forward(batch);
    network.backward(loss, Reach::Input);

    for (const cpu::InstructionSet* simd : cpu::supportedInstructionSets()) {
        const auto checkAll = [&](const auto& obtained, const auto& expected) {
            REQUIRE(obtained.size() == expected.size());
            for (std::size_t i = 0; i < expected.size(); ++i) {
                CAPTURE(model.text(), batch, simd->name, expected[i].name);
                REQUIRE(obtained[i].name == expected[i].name);
                REQUIRE(obtained[i].shape == expected[i].shape);
                check(obtained[i].values, expected[i].values);
            }
        };
        const Trace<float> trace = traceOnCpu(model, parameters, loss, data, order, *simd);
        checkAll(trace.forward, network.forwardTensors());
        checkAll(trace.backward, network.backwardTensors());
    }
}

void checkClose(const std::vector<float>& obtained, const std::vector<double>& expected) {
    CHECK(relativeError(obtained, expected) < 5e-5);
}

// What an epoch leaves behind.
struct Outcome {
    Score score;
    TrainingState state;
    std::vector<float> probabilities;
};

Outcome afterEpoch(Engine& engine, const Model& model, const Recipe& recipe, int images) {
    const Dataset data = randomImages(model, images, recipe.seed);
    Random random(recipe.seed);
    engine.setState(TrainingState::startingFrom(randomParameters(model, random)));
    engine.setTrainingData(data);
    engine.setTestData(data);
    const Score score = trainEpoch(engine, recipe, 0, images);
    return {score, engine.state(), engine.classify(1, images - 1)};
}

void checkEpoch(const Model& model, const Recipe& recipe, int images) {
    const Outcome expected = afterEpoch(*makeReferenceEngine(model, recipe), model, recipe, images);
    for (const cpu::InstructionSet* simd : cpu::supportedInstructionSets()) {
        CAPTURE(model.text(), recipe.seed, recipe.batch, images, simd->name);
        const auto engine = makeCpuEngine(model, recipe, {1, simd});
        const auto [score, state, probabilities] = afterEpoch(*engine, model, recipe, images);
        CHECK(score.count == images);
        CHECK(std::abs(score.loss() / expected.score.loss() - 1) < 1e-5);
        CHECK(state.step == expected.state.step);
        CHECK(relativeError(state.parameters, expected.state.parameters) < 2e-5);
        CHECK(relativeError(state.firstMoments, expected.state.firstMoments) < 5e-5);
        CHECK(relativeError(state.secondMoments, expected.state.secondMoments) < 5e-5);
        CHECK(relativeError(probabilities, expected.probabilities) < 5e-5);
    }
}

std::vector<float> activated(const cpu::InstructionSet& simd, Activation::Kind kind,
                             const std::vector<float>& values) {
    const cpu::Buffer buffer(values.size() + simd.lanes);
    std::ranges::copy(values, buffer.data());
    simd.activationForward({kind}, buffer.data(), buffer.data(),
                           static_cast<int>(values.size()) / simd.lanes + 1);
    return {buffer.data(), buffer.data() + values.size()};
}

TEST_CASE("the cpu engine follows the reference through whole networks", "[cpu]") {
    const Model model = parseModel(GENERATE(
        "tp", "relu", "input 1x1, conv 1@1, dense 2", "input 5x4, conv 3@3",
        "input 13x29, conv 7@3, sigmoid, maxpool 3, conv 17@2, leakyrelu, dense 31, dense 3",
        "input 19x7, conv 3@4 position-bias, meanpool 3, dropout 0.2, dense 9",
        "input 6x6, conv 2@3, tanh, flatten, sigmoid, dense 3",  // sigmoid must not work in place
        "input 45x38, conv 9@3, tanh, conv 2@5, meanpool 2, dense 4"));
    const int batch = GENERATE(1, 7, 19);
    Random random(batch);
    checkOnePass(model, randomParameters(model, random), batch, Loss::CrossEntropy, checkClose);
}

TEST_CASE("the cpu engine follows the reference through random networks", "[cpu]") {
    for (int seed = 0; seed < 100; ++seed) {
        Random random(seed);
        const Model model = randomModel(random);
        const int batch = random.integer(1, 35);
        const Loss loss = seed % 2 == 0 ? Loss::CrossEntropy : Loss::SquaredError;
        checkOnePass(model, randomParameters(model, random), batch, loss, checkClose);
    }
}

TEST_CASE("the cpu engine trains random networks as the reference does", "[cpu]") {
    for (int seed = 0; seed < 60; ++seed) {
        Random random(1000 + seed);
        const Model model = randomModel(random);
        Recipe recipe;
        recipe.seed = seed;
        recipe.batch = seed % 5 == 0 ? 1 : random.integer(2, 35);
        recipe.loss = seed % 2 == 0 ? Loss::CrossEntropy : Loss::SquaredError;
        recipe.optimizer = seed % 4 < 2 ? Optimizer::Adam : Optimizer::Sgd;
        recipe.rate = 0.01F;
        recipe.epsilon = 0.01F;  // or Adam would blow up the rounding error of a gradient near 0
        checkEpoch(model, recipe, 2 * recipe.batch + random.integer(1, recipe.batch));
    }
}

TEST_CASE("a batch may have more groups than there are partial sums", "[cpu]") {
    Recipe recipe;
    recipe.optimizer = Optimizer::Sgd;
    recipe.batch = cpu::supportedInstructionSets().front()->lanes * (cpu::kMostPartialSums + 3) + 1;
    checkEpoch(parseModel("input 5x6, conv 3@3, tanh, dropout 0.2, dense 4"), recipe,
               recipe.batch + 21);
}

TEST_CASE("the number of threads changes no bit of the cpu engine's results", "[cpu]") {
    using Case = std::pair<std::string, int>;
    const auto [text, batch] =
        GENERATE(Case("tp", 70), Case("input 6x6, conv 3@3, relu, dropout 0.2, dense 30", 1100));
    const Model model = parseModel(text);
    Recipe recipe;
    recipe.batch = batch;
    for (const cpu::InstructionSet* simd : cpu::supportedInstructionSets()) {
        const auto outcome = [&](int threads) {
            return afterEpoch(*makeCpuEngine(model, recipe, {threads, simd}), model, recipe,
                              2 * recipe.batch + 5);
        };
        const Outcome alone = outcome(1);
        for (const int threads : {2, 3, 64}) {
            CAPTURE(model.text(), simd->name, threads);
            const Outcome shared = outcome(threads);
            CHECK(shared.score.lossSum == alone.score.lossSum);
            CHECK(shared.state.parameters == alone.state.parameters);
            CHECK(shared.probabilities == alone.probabilities);
        }
    }
}

TEST_CASE("a NaN reaches the same tensors in the cpu engine as in the reference", "[cpu]") {
    const Model model = parseModel(GENERATE("tp", "relu"));
    std::vector<float> parameters = initialParameters(model, Recipe{});
    parameters[30] = kNan;
    checkOnePass(
        model, parameters, 2, Loss::CrossEntropy, [](const auto& obtained, const auto& expected) {
            const auto isNan = [](double value) { return std::isnan(value); };
            CHECK(std::ranges::any_of(obtained, isNan) == std::ranges::any_of(expected, isNan));
        });
}

TEST_CASE("the cpu engine refuses a batch that it could not index", "[cpu]") {
    Recipe recipe;
    recipe.batch = 1'000'000;
    CHECK_THROWS_AS(makeCpuEngine(parseModel("tp"), recipe), UserError);
}

TEST_CASE("the cpu engine's tanh and sigmoid are precise from tiny to huge inputs", "[cpu]") {
    static const auto sets = cpu::supportedInstructionSets();
    const cpu::InstructionSet& simd = *GENERATE(from_range(sets));
    CAPTURE(simd.name);
    std::vector<float> inputs;
    for (int step = -6000; step < 437; ++step) {
        const float magnitude = std::exp(0.01F * static_cast<float>(step));  // up to 78
        inputs.insert(inputs.end(), {magnitude, -magnitude});
    }
    const std::vector<float> tanhs = activated(simd, Activation::Tanh, inputs);
    const std::vector<float> sigmoids = activated(simd, Activation::Sigmoid, inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const double x = inputs[i];
        CAPTURE(x);
        REQUIRE(std::abs(tanhs[i] / std::tanh(x) - 1) < 5e-7);
        REQUIRE(std::abs(tanhs[i]) <= 1);
        REQUIRE(std::abs(sigmoids[i] * (1 + std::exp(-x)) - 1) < 5e-7);
    }

    const std::vector<float> extremes{-kInfinity, -1e30F, 0, 1e30F, kInfinity};
    CHECK(activated(simd, Activation::Tanh, extremes) == std::vector<float>{-1, -1, 0, 1, 1});
    CHECK(activated(simd, Activation::Sigmoid, extremes) == std::vector<float>{0, 0, 0.5, 1, 1});
    CHECK(std::isnan(activated(simd, Activation::Tanh, {kNan})[0]));
    CHECK(std::isnan(activated(simd, Activation::Sigmoid, {kNan})[0]));
}

TEST_CASE("the team shrinks while it mostly waits, and grows back", "[cpu]") {
    const cpu::Seconds brief{0.001};
    const cpu::Seconds lengthy{1};
    cpu::TeamSize size(6);

    size.record(brief, 2 * brief);
    CHECK(size.threads() == 6);  // one short loop is no evidence
    for (const int expected : {3, 1, 1}) {
        size.record(brief, lengthy);
        CHECK(size.threads() == expected);
    }
    for (int period = 0; period < 100; ++period) size.record(lengthy, brief);
    CHECK(size.threads() == 6);
}

TEST_CASE("an exception in a task reaches the team's caller", "[cpu]") {
    const auto failLast = [](int task, int /*thread*/) {
        if (task == 3) throw std::length_error("no room");
    };
    CHECK_THROWS_AS(cpu::Team(2).forEach(4, failLast), std::length_error);
}

}  // namespace
}  // namespace lab::lenet
