#include "engines/fused/fused_engine.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/error.hpp"
#include "device/backend.hpp"
#include "device/buffer.hpp"
#include "engines/fused/kernels.hpp"
#include "engines/fused_or_not.hpp"

namespace lab::lenet {
namespace {

using namespace fused;

// A report makes the GPU wait for the host, so there are few; but a GPU that also drives a screen
// stops a kernel after two seconds, so there are some.
constexpr int kStepsPerReport = 512;
constexpr int kMostImagesPerReport = 65536;

constexpr int kNoStep = -1;  // all ones, so cudaMemset can write it byte by byte

Flavour flavourOf(const Model& model) {
    return model.name() == "tp" ? Flavour::TanhMean : Flavour::ReluMax;
}

Precision precisionOf(const std::string& engine) {
    return engine == kTf32Engine ? Precision::Tf32 : Precision::Fp32;
}

// Allocating costs as much as several steps, so buffers are kept and only ever grow.
template <typename Buffer>
auto* roomFor(std::size_t count, Buffer& buffer) {
    if (buffer.size() < count) buffer = Buffer(count);
    return buffer.data();
}

template <typename T>
const T* upload(std::span<const T> values, DeviceBuffer<T>& buffer) {
    copyToDevice(roomFor(values.size(), buffer), values.data(), values.size());
    return buffer.data();
}

// The host's flat array of parameters, on the device.
class ParameterArray {
public:
    explicit ParameterArray(const Model& model) : count_(model.parameterCount()) {}

    Parameters* data() { return reinterpret_cast<Parameters*>(values_.data() + kLead); }
    void upload(const std::vector<float>& flat) {
        copyToDevice(values_.data() + kLead, flat.data(), count_);
    }

    std::vector<float> download() const {
        std::vector<float> flat(count_);
        copyToHost(flat.data(), values_.data() + kLead, count_);
        return flat;
    }

private:
    // Unused floats in front, so that fc1's weights start a cache line of 128 bytes.
    static constexpr std::size_t kLead = (128 - offsetof(Parameters, fc1) % 128) / sizeof(float);

    std::size_t count_;
    // Zeros at first, since a copy of fc3 in whole float4 also reads the padding after it.
    DeviceBuffer<float> values_{std::vector<float>(kLead + sizeof(Parameters) / sizeof(float))};
};

class FusedEngine : public Engine {
public:
    FusedEngine(const Model& model, const Recipe& recipe, Precision precision,
                const DeviceLimits& limits)
        : recipe_(recipe),
          training_(flavourOf(model), precision, recipe.batch, limits),
          inference_(flavourOf(model), precision, limits),
          parameters_(model),
          firstMoments_(model),
          secondMoments_(model),
          convGradients_(limits.multiprocessors),
          mailboxes_(divideUp(limits.multiprocessors, kBlocksPerImage)) {}

    void setState(const TrainingState& state) override {
        parameters_.upload(state.parameters);
        firstMoments_.upload(state.firstMoments);
        secondMoments_.upload(state.secondMoments);
        step_ = state.step;
    }

    TrainingState state() override {
        return {parameters_.download(), firstMoments_.download(), secondMoments_.download(), step_};
    }

    void setTrainingData(const Dataset& data) override {
        trainingPixels_ = DeviceBuffer(data.pixels);
        trainingLabels_ = DeviceBuffer(data.labels);
        roomFor(std::min(recipe_.batch, data.count()), records_);
        roomFor(data.count(), order_);
    }

    void setTestData(const Dataset& data) override { testPixels_ = DeviceBuffer(data.pixels); }

    Score train(std::span<const int> order, std::span<const float> rates) override {
        order = order.first(std::min(order.size(), rates.size() * recipe_.batch));
        if (order.empty()) return {};
        const TrainingJob job = prepare(order, rates);
        checkCuda(cudaMemset(job.tally, 0, sizeof(Tally)), "clearing the tally");
        checkCuda(cudaMemset(job.mailboxes, kNoStep, mailboxes_.size() * sizeof(Mailbox)),
                  "clearing the mailboxes");
        checkCuda(cudaMemset(job.arrivals, 0, sizeof(unsigned)), "clearing the barrier");
        training_.launch(job);
        finishKernels();
        step_ += job.steps;
        const Tally tally = tally_.download().front();
        return {job.images, tally.correct, tally.lossSum};
    }

    std::vector<float> classify(int first, int count) override {
        if (count == 0) return {};
        const std::size_t size = static_cast<std::size_t>(count) * kClasses;
        const std::size_t firstPixel = static_cast<std::size_t>(first) * kImageSide * kImageSide;
        float* probabilities = roomFor(size, probabilities_);
        inference_.launch(
            {testPixels_.data() + firstPixel, count, parameters_.data(), probabilities});
        finishKernels();
        return {probabilities, probabilities + size};
    }

    int imagesPerReport() const override {
        if (kSimulated) return recipe_.batch;
        return std::min(kMostImagesPerReport / kStepsPerReport, recipe_.batch) * kStepsPerReport;
    }

private:
    TrainingJob prepare(std::span<const int> order, std::span<const float> rates) {
        const auto images = static_cast<int>(order.size());
        const int batch = std::min(recipe_.batch, images);
        const int steps = divideUp(images, batch);
        const bool adam = recipe_.optimizer == Optimizer::Adam;
        return {.pixels = trainingPixels_.data(),
                .labels = trainingLabels_.data(),
                .order = upload(order, order_),
                .images = images,
                .batch = batch,
                .steps = steps,
                .rates = upload<StepRate>(correctedRates(rates.first(steps)), rates_),
                .loss = recipe_.loss,
                .optimizer = {adam, adam ? recipe_.beta1 : recipe_.momentum, recipe_.beta2,
                              recipe_.epsilon},
                .parameters = parameters_.data(),
                .firstMoments = firstMoments_.data(),
                .secondMoments = secondMoments_.data(),
                .records = roomFor(batch, records_),
                .convGradients = convGradients_.data(),
                .mailboxes = mailboxes_.data(),
                .arrivals = arrivals_.data(),
                .tally = tally_.data()};
    }

    std::vector<StepRate> correctedRates(std::span<const float> rates) const {
        std::vector<StepRate> corrected;
        int step = step_;
        for (const float rate : rates) {
            ++step;
            const auto correction = [&](double beta) {
                return recipe_.optimizer == Optimizer::Adam
                           ? static_cast<float>(1 / (1 - std::pow(beta, step)))
                           : 1;
            };
            corrected.push_back({rate * correction(recipe_.beta1), correction(recipe_.beta2)});
        }
        return corrected;
    }

    Recipe recipe_;
    TrainingKernel training_;
    InferenceKernel inference_;

    ParameterArray parameters_, firstMoments_, secondMoments_;
    int step_ = 0;

    DeviceBuffer<std::uint8_t> trainingPixels_, trainingLabels_, testPixels_;
    DeviceBuffer<int> order_;
    DeviceBuffer<StepRate> rates_{kStepsPerReport};
    DeviceBuffer<Record> records_;
    DeviceBuffer<ConvParameters> convGradients_;
    DeviceBuffer<Mailbox> mailboxes_;
    DeviceBuffer<unsigned> arrivals_{1};
    DeviceBuffer<Tally> tally_{1};
    PinnedBuffer<float> probabilities_{kClasses};
};

}  // namespace

DeviceLimits DeviceLimits::ofThisDevice() {
    requireDevice();
    cudaDeviceProp device{};
    checkCuda(cudaGetDeviceProperties(&device, 0), "reading the GPU's limits");
    return {device.multiProcessorCount, device.sharedMemPerBlockOptin,
            device.cooperativeLaunch != 0, device.major >= 8};
}

std::optional<std::string> whyNotFused(const Model& model, Precision precision,
                                       const DeviceLimits& limits) {
    if (model.name() != "tp" && model.name() != "relu")
        return "the fused engine runs only the models tp and relu, on 28x28 images";
    if (limits.sharedBytes < kLeastSharedBytes)
        return fmt::format(
            "the fused engine needs {} bytes of shared memory a block, and this GPU has {}",
            kLeastSharedBytes, limits.sharedBytes);
    if (precision == Precision::Tf32 && !limits.tf32)
        return "this GPU has no tensor cores for TF32, which came with compute capability 8.0";
    return std::nullopt;
}

std::unique_ptr<Engine> makeFusedEngine(const Model& model, const Recipe& recipe,
                                        Precision precision, const DeviceLimits& limits) {
    if (const auto reason = whyNotFused(model, precision, limits)) throw UserError("{}", *reason);
    return std::make_unique<FusedEngine>(model, recipe, precision, limits);
}

bool isInWorkspace() { return false; }

std::optional<std::string> obstacleToFused(const std::string& name, const Model& model) {
    return whyNotFused(model, precisionOf(name));
}

std::unique_ptr<Engine> makeFusedStep(const std::string& name, const Model& model,
                                      const Recipe& recipe) {
    DeviceLimits limits = DeviceLimits::ofThisDevice();
    if (name == "fused-phases" || name == "fused-groups") limits.gridBarrier = false;
    if (name == "fused-phases") limits.sharedBytes = kLeastSharedBytes;
    return makeFusedEngine(model, recipe, precisionOf(name), limits);
}

}  // namespace lab::lenet
