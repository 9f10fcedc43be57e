#include <algorithm>
#include <cmath>

#include "catch.hpp"
#include "core/distance.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "device/backend.hpp"
#include "engines/fused/fused_engine.hpp"
#include "network/layer_engine.hpp"
#include "network/trainer.hpp"

using namespace lab;
using namespace lab::lenet;

namespace {

constexpr double kGradientTolerance = 1e-5;
constexpr double kTenStepTolerance = 1e-4;
// Among thousands of images, rounding tips a few ReLUs and maxima the other way, and later steps
// make much of that. The reference in float parts from the reference in double in the same way.
constexpr double kTenLargeReluStepsTolerance = 2e-2;
// TF32 keeps 10 bits of each factor. That tips many more ReLUs and maxima, each of which changes
// the gradient of its image.
constexpr double kTf32Tolerance = 5e-3;
constexpr double kTf32ReluGradientTolerance = 0.05;

// Noise with a black margin as wide as the label: there is something to learn, and max pooling
// meets ties as it does on digits.
Dataset randomImages(int count) {
    Random random(7);
    Dataset data{28, 28, {}, {}};
    for (int image = 0; image < count; ++image) {
        const int label = random.integer(0, 9);
        for (int pixel = 0; pixel < data.imageSize(); ++pixel) {
            const bool inMargin = std::min(pixel / 28, pixel % 28) < label;
            data.pixels.push_back(inMargin ? 0 : random.integer(0, 255));
        }
        data.labels.push_back(label);
    }
    return data;
}

using Gpus = std::vector<std::string>;

// Few multiprocessors make a small batch run several groups a block, the last of them short.
DeviceLimits limitsOf(const std::string& gpu) {
    DeviceLimits limits = DeviceLimits::ofThisDevice();
    if (gpu == "T4")
        return {std::min(40, limits.multiprocessors), kLeastSharedBytes, limits.gridBarrier};
    if (gpu == "RTX 3060") {
        limits.multiprocessors = std::min(28, limits.multiprocessors);
        limits.sharedBytes = std::min(kLeastSharedBytesForTf32, limits.sharedBytes);
    }
    if (gpu == "two blocks") limits.multiprocessors = 2;
    if (gpu == "four blocks") limits.multiprocessors = 4;
    if (gpu == "twelve blocks") limits.multiprocessors = 12;
    if (gpu == "no grid barrier") limits.gridBarrier = false;
    return limits;
}

// A model with random biases too, and enough images for `steps` steps.
struct Setting {
    Model model;
    Recipe recipe;
    Dataset data;
    Precision precision = Precision::Fp32;

    Setting(const std::string& name, int batch, int images)
        : model(parseModel(name)), data(randomImages(images)) {
        recipe.batch = batch;
    }

    std::unique_ptr<Engine> prepared(std::unique_ptr<Engine> engine) const {
        std::vector<float> parameters = initialParameters(model, recipe);
        Random random(3);
        for (float& parameter : parameters) parameter += random.uniform(-0.02F, 0.02F);
        engine->setState(TrainingState::startingFrom(parameters));
        engine->setTrainingData(data);
        engine->setTestData(data);
        return engine;
    }

    std::unique_ptr<Engine> fused(const std::string& gpu = "this one") const {
        return prepared(makeFusedEngine(model, recipe, precision, limitsOf(gpu)));
    }
    std::unique_ptr<Engine> reference() const {
        return prepared(makeReferenceEngine(model, recipe));
    }
    Score train(Engine& engine, int epoch = 0) const {
        return trainEpoch(engine, recipe, epoch, data.count());
    }
};

double norm(const std::vector<float>& values) {
    double squares = 0;
    for (const double value : values) squares += value * value;
    return std::sqrt(squares);
}

std::vector<float> operator-(std::vector<float> left, const std::vector<float>& right) {
    for (std::size_t i = 0; i < left.size(); ++i) left[i] -= right[i];
    return left;
}

// Tensor by tensor, so that the large ones cannot hide the small.
void checkClose(const Model& model, const std::vector<float>& obtained,
                const std::vector<float>& expected, double tolerance) {
    const auto errors = splitParameters(model, obtained - expected);
    const auto scales = splitParameters(model, expected);
    for (std::size_t i = 0; i < errors.size(); ++i) {
        CAPTURE(errors[i].name);
        CHECK(norm(errors[i].values) / norm(scales[i].values) < tolerance);
    }
}

// After one step of SGD from rest, the velocity is the gradient.
void checkGradients(const std::string& model, Loss loss, int batch, const Gpus& gpus) {
    Setting setting(model, batch, batch);
    setting.recipe.loss = loss;
    setting.recipe.optimizer = Optimizer::Sgd;
    const auto reference = setting.reference();
    const Score expected = setting.train(*reference);
    for (const std::string& gpu : gpus) {
        CAPTURE(model, loss, batch, gpu);
        const auto fused = setting.fused(gpu);
        const Score score = setting.train(*fused);
        checkClose(setting.model, fused->state().firstMoments, reference->state().firstMoments,
                   kGradientTolerance);
        CHECK(score.count == batch);
        CHECK(score.correct == expected.correct);
        CHECK(std::abs(score.lossSum / expected.lossSum - 1) < 1e-5);
    }
}

// It compares how far the weights moved, which is far stricter than comparing the weights.
void checkTenSteps(const std::string& model, Optimizer optimizer, int batch, const Gpus& gpus) {
    Setting setting(model, batch, 10 * batch - batch / 2);  // the last batch is short
    setting.recipe.optimizer = optimizer;
    setting.recipe.schedule = Schedule::OneCycle;
    setting.recipe.epochs = 1;
    setting.recipe.rate = optimizer == Optimizer::Adam ? 0.001F : 0.02F;
    const double tolerance =
        model == "relu" && batch > 32 ? kTenLargeReluStepsTolerance : kTenStepTolerance;
    const auto reference = setting.reference();
    const std::vector<float> start = reference->state().parameters;
    setting.train(*reference);
    const TrainingState expected = reference->state();
    for (const std::string& gpu : gpus) {
        CAPTURE(model, optimizer, batch, gpu);
        const auto fused = setting.fused(gpu);
        setting.train(*fused);
        const TrainingState state = fused->state();
        CHECK(state.step == 10);
        checkClose(setting.model, state.parameters - start, expected.parameters - start, tolerance);
        checkClose(setting.model, state.firstMoments, expected.firstMoments, tolerance);
        if (optimizer == Optimizer::Adam)
            checkClose(setting.model, state.secondMoments, expected.secondMoments, tolerance);
    }
}

void checkTf32(const std::string& model, int batch, const Gpus& gpus) {
    Setting setting(model, batch, batch);
    setting.recipe.optimizer = Optimizer::Sgd;
    setting.precision = Precision::Tf32;
    if (const auto reason = whyNotFused(setting.model, setting.precision)) {
        WARN("Skipped: " << *reason);
        return;
    }
    const auto reference = setting.reference();
    const std::vector<float> expected = reference->classify(0, batch);
    setting.train(*reference);
    for (const std::string& gpu : gpus) {
        CAPTURE(model, batch, gpu);
        const auto fused = setting.fused(gpu);
        CHECK(relativeError(fused->classify(0, batch), expected) < kTf32Tolerance);
        setting.train(*fused);
        checkClose(setting.model, fused->state().firstMoments, reference->state().firstMoments,
                   model == "relu" ? kTf32ReluGradientTolerance : kTf32Tolerance);
    }
}

}  // namespace

TEST_CASE("fused gradients match the reference") {
    const std::string model = GENERATE("tp", "relu");
    checkGradients(model, Loss::CrossEntropy, 1, {"this one"});
    checkGradients(model, Loss::SquaredError, 2, {"this one", "T4"});
    checkGradients(model, Loss::SmoothedCrossEntropy, 3, {"this one"});
    checkGradients(model, Loss::CrossEntropy, 7, {"T4", "four blocks", "no grid barrier"});
    checkGradients(model, Loss::SquaredError, 11, {"two blocks"});
}

TEST_CASE("fused gradients add up over a batch of several chunks") {
    checkGradients("tp", Loss::CrossEntropy, 300, {"this one"});
}

TEST_CASE("ten fused steps match the reference") {
    checkTenSteps("tp", Optimizer::Adam, 3, {"two blocks"});
    checkTenSteps("relu", Optimizer::Sgd, 3, {"two blocks"});
    checkTenSteps("tp", Optimizer::Sgd, 3, {"twelve blocks"});  // four blocks an image
}

TEST_CASE("fused inference matches the reference") {
    const Setting setting(GENERATE("tp", "relu"), 32, 60);
    const std::vector<float> expected = setting.reference()->classify(3, 57);
    CHECK(relativeError(setting.fused()->classify(3, 57), expected) < 1e-5);
    CHECK(relativeError(setting.fused("two blocks")->classify(3, 57), expected) < 1e-5);
    CHECK(setting.fused()->classify(0, 0).empty());
}

TEST_CASE("a fused run repeats bit for bit, also across a checkpoint") {
    const Setting setting("relu", kSimulated ? 5 : 300, kSimulated ? 8 : 3000);
    const auto whole = setting.fused(kSimulated ? "four blocks" : "this one");
    setting.train(*whole, 0);
    DeviceLimits limits = limitsOf(kSimulated ? "four blocks" : "this one");
    limits.gridBarrier = false;
    const auto resumed =
        setting.prepared(makeFusedEngine(setting.model, setting.recipe, setting.precision, limits));
    resumed->setState(whole->state());
    CHECK(setting.train(*whole, 1).lossSum == setting.train(*resumed, 1).lossSum);
    CHECK(whole->state().parameters == resumed->state().parameters);
    CHECK(whole->state().secondMoments == resumed->state().secondMoments);
}

TEST_CASE("a fused run with four blocks an image repeats bit for bit, also after going back") {
    const Setting setting("tp", kSimulated ? 3 : 32, kSimulated ? 3 : 3000);
    const auto engine = setting.fused(kSimulated ? "twelve blocks" : "this one");
    const TrainingState start = engine->state();
    setting.train(*engine, 0);
    const TrainingState first = engine->state();
    setting.train(*engine, 1);  // leaves other messages under the same step numbers
    engine->setState(start);
    setting.train(*engine, 0);
    CHECK(engine->state().parameters == first.parameters);
}

TEST_CASE("the tensor cores match the reference as closely as TF32 allows") {
    checkTf32("tp", 5, {"two blocks"});
}

TEST_CASE("the tensor cores match the reference at every batch size", "[.full]") {
    const std::string model = GENERATE("tp", "relu");
    checkTf32(model, 3, {"two blocks"});
    checkTf32(model, 35, {"two blocks"});
    if (kSimulated) return;  // where each product is hundreds of shuffles
    for (const int batch : {64, 256, 1000}) checkTf32(model, batch, {"this one", "RTX 3060"});
}

TEST_CASE("a fused batch may be larger than the data set") {
    const Setting oversized("tp", 1'000'000, 3);
    const auto fused = oversized.fused();
    CHECK(oversized.train(*fused).count == 3);
    const Setting exact("tp", 3, 3);
    const auto reference = exact.reference();
    exact.train(*reference);
    checkClose(exact.model, fused->state().firstMoments, reference->state().firstMoments,
               kGradientTolerance);
}

TEST_CASE("the fused engine says what it cannot run") {
    CHECK_FALSE(whyNotFused(parseModel("relu"), Precision::Fp32, {40, kLeastSharedBytes, true}));
    CHECK(whyNotFused(parseModel("tp"), Precision::Fp32, {20, 49152, true})
              .value()
              .find("shared memory") != std::string::npos);
    CHECK(whyNotFused(parseModel("tp"), Precision::Tf32, {40, kLeastSharedBytes, true})
              .value()
              .find("TF32") != std::string::npos);
    CHECK_THROWS_AS(makeFusedEngine(parseModel("dense 10"), {}, Precision::Fp32), UserError);
}

TEST_CASE("fused matches the reference at every batch size", "[.full]") {
    const std::string model = GENERATE("tp", "relu");
    const int batch = GENERATE(1, 7, 32, 256, 1000);
    const bool slow = kSimulated && batch > 32;
    const auto gpus = slow ? Gpus{"this one"} : Gpus{"this one", "T4"};
    DYNAMIC_SECTION(model << " " << batch << " gradients") {
        checkGradients(model, Loss::CrossEntropy, batch, gpus);
        checkGradients(model, Loss::SquaredError, batch, gpus);
    }
    DYNAMIC_SECTION(model << " " << batch << " adam") {
        checkTenSteps(model, Optimizer::Adam, batch, gpus);
    }
    if (slow) return;  // the optimizer does not depend on the batch size, and this takes minutes
    DYNAMIC_SECTION(model << " " << batch << " sgd") {
        checkTenSteps(model, Optimizer::Sgd, batch, gpus);
    }
}
