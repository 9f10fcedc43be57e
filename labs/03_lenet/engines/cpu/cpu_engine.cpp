#include "engines/cpu/cpu_engine.hpp"

#include <algorithm>
#include <numeric>

#include "engines/cpu/group.hpp"
#include "network/score.hpp"

namespace lab::lenet {
namespace {

class CpuEngine : public Engine {
public:
    CpuEngine(const Model& model, const Recipe& recipe, Processor processor)
        : recipe_(recipe),
          classes_(model.classes()),
          network_(*processor.simd, model, recipe.batch),
          firstMoments_(model.parameterCount()),
          secondMoments_(model.parameterCount()),
          trainers_(std::min(processor.threads, usefulThreads(recipe.batch))),
          classifiers_(processor.threads),
          groups_(processor.threads) {}

    void setState(const TrainingState& state) override {
        network_.parameters() = state.parameters;
        firstMoments_ = state.firstMoments;
        secondMoments_ = state.secondMoments;
        step_ = state.step;
    }

    TrainingState state() override {
        return {network_.parameters(), firstMoments_, secondMoments_, step_};
    }

    void setTrainingData(const Dataset& data) override { training_ = &data; }
    void setTestData(const Dataset& data) override { test_ = &data; }
    int imagesPerReport() const override { return 1024; }

    Score train(std::span<const int> order, std::span<const float> rates) override {
        Score score;
        for (const float rate : rates) {
            if (order.empty()) break;
            const auto batch = order.first(std::min<std::size_t>(recipe_.batch, order.size()));
            order = order.subspan(batch.size());
            for (const Score& image : samplePhase(batch)) score += image;
            updatePhase(static_cast<int>(batch.size()), rate);
        }
        return score;
    }

    std::vector<float> classify(int first, int count) override {
        std::vector<int> images(count);
        std::iota(images.begin(), images.end(), first);
        std::vector<float> probabilities(images.size() * classes_);
        classifiers_.forEach(network_.groupsIn(count), [&](int number, int thread) {
            cpu::Group& group = groupOf(thread);
            group.load(*test_, images, number);
            group.forward(std::nullopt);
            std::ranges::copy(group.probabilities(), &probabilities[group.first() * classes_]);
        });
        return probabilities;
    }

private:
    // A task is all the groups that add to one partial sum: just one, unless the batch is large.
    int tasksFor(int batch) const {
        return std::min(network_.groupsIn(batch), cpu::kMostPartialSums);
    }

    // More would have nothing to do in the sample phase, and too little in the update phase to make
    // up for the time that it takes to wait for them.
    int usefulThreads(int batch) const {
        constexpr int kParametersPerThread = 32'768;
        const auto parameters = static_cast<int>(network_.model().parameterCount());
        return std::max(tasksFor(batch), parameters / kParametersPerThread);
    }

    // Returns each image's score.
    std::vector<Score> samplePhase(std::span<const int> batch) {
        const auto size = static_cast<int>(batch.size());
        const std::uint64_t key = dropoutKey(recipe_, step_);
        std::vector<Score> scores(size);
        trainers_.forEach(tasksFor(size), [&](int task, int thread) {
            cpu::Group& group = groupOf(thread);
            for (int number = task; number < network_.groupsIn(size); number += tasksFor(size)) {
                group.load(*training_, batch, number);
                group.forward(key);
                group.backward(recipe_.loss);
                for (int lane = 0, i = group.first(); lane < group.size(); ++lane, ++i) {
                    const auto row = group.probabilities().subspan(lane * classes_, classes_);
                    scores[i] = scoreImage(recipe_.loss, row, training_->labels[batch[i]]);
                }
            }
        });
        return scores;
    }

    void updatePhase(int batch, float rate) {
        ++step_;
        const std::vector<cpu::Slice>& slices = network_.slices();
        trainers_.forEach(static_cast<int>(slices.size()), [&](int task, int /*thread*/) {
            const cpu::Slice& slice = slices[task];
            const float* gradient = network_.gradient(slice, batch).data();
            float* weights = &network_.parameters()[slice.offset];
            float* m = &firstMoments_[slice.offset];
            float* v = &secondMoments_[slice.offset];
            if (recipe_.optimizer == Optimizer::Sgd) {
                network_.simd().sgdStep(weights, gradient, m, slice.count, rate, recipe_.momentum);
            } else {
                const AdamStep adam{rate, recipe_.beta1, recipe_.beta2, recipe_.epsilon, step_};
                network_.simd().adamStep(weights, gradient, m, v, slice.count, adam);
            }
        });
    }

    // A thread makes its own when it first has work, so that an idle one takes no memory.
    cpu::Group& groupOf(int thread) {
        if (!groups_[thread]) groups_[thread] = std::make_unique<cpu::Group>(network_);
        return *groups_[thread];
    }

    Recipe recipe_;
    std::size_t classes_;
    cpu::SharedNetwork network_;
    std::vector<float> firstMoments_, secondMoments_;
    int step_ = 0;
    const Dataset* training_ = nullptr;
    const Dataset* test_ = nullptr;

    cpu::Team trainers_, classifiers_;
    std::vector<std::unique_ptr<cpu::Group>> groups_;  // for each thread
};

}  // namespace

std::unique_ptr<Engine> makeCpuEngine(const Model& model, const Recipe& recipe,
                                      Processor processor) {
    return std::make_unique<CpuEngine>(model, recipe, processor);
}

}  // namespace lab::lenet
