#include "engines/cpu/cpu_trace.hpp"

#include <algorithm>

#include "engines/cpu/group.hpp"

namespace lab::lenet {

Trace<float> traceOnCpu(const Model& model, const std::vector<float>& parameters, Loss loss,
                        const Dataset& data, std::span<const int> batch,
                        const cpu::InstructionSet& simd) {
    const auto size = static_cast<int>(batch.size());
    cpu::SharedNetwork network(simd, model, size);
    network.parameters() = parameters;
    cpu::Group group(network);

    // Takes each sample out of its lane, and puts it after those of the earlier groups.
    const auto appendTo = [&](LayerValues<float>& layers) {
        return [&](std::size_t index, const float* vectors) {
            const int count = index == 0 ? data.imageSize() : model.layers[index - 1].outSize();
            for (int lane = 0; lane < group.size(); ++lane)
                for (int i = 0; i < count; ++i)
                    layers[index].push_back(vectors[i * simd.lanes + lane]);
        };
    };
    LayerValues<float> values(model.layers.size() + 1), gradValues(values.size());
    std::vector<float> probabilities;
    for (int number = 0; number < network.groupsIn(size); ++number) {
        group.load(data, batch, number);
        group.forward(std::nullopt, appendTo(values));
        group.backward(loss, Reach::Input, appendTo(gradValues));
        std::ranges::copy(group.probabilities(), std::back_inserter(probabilities));
    }

    std::vector<float> gradients(parameters.size());
    for (const cpu::Slice& slice : network.slices())
        std::ranges::copy(network.gradient(slice, size), &gradients[slice.offset]);
    return {nameForward(model, size, values, probabilities),
            nameBackward(model, size, gradValues, gradients), std::nullopt};
}

}  // namespace lab::lenet
