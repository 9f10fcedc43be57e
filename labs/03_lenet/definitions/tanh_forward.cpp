// The hyperbolic tangent of each value.
#include "check/layers.hpp"
#include "reference/layers.hpp"

namespace lab::check::tanh_forward {
void model(Model& m) {
    const Size count = m.count("count");
    const Array input = m.in("input", {{"value", count}}, tanhInputs(m));
    const Array output = m.out("output", {{"value", count}});
    const auto tanh = tanhModel(m);
    m.fill(output, [&](int i) { return tanh(input(i)); });
}

void reference(Values& v) {
    reference::activationForward({Activation::Tanh}, v["input"], v["output"], v.size("count"));
}

Definition define() {
    return {.parameters = {"count", "range"},
            .cases = {{4704, 3}, {7, 3}, {1, 3}, {1024, 3}, {300, 100}, {5003, 3}},
            .large = {1 << 24, 3},
            .model = model,
            .reference = reference};
}
}  // namespace lab::check::tanh_forward
