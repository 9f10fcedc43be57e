// The hyperbolic tangent of each value, in place.
#include "check/layers.hpp"
#include "reference/layers.hpp"

namespace lab::check::tanh {
void model(Model& m) {
    const Array data = m.inPlace("data", {{"value", m.count("count")}}, tanhInputs(m));
    const auto tanh = tanhModel(m);
    m.fill(data, [&](int i) { return tanh(data(i)); });
}

void reference(Values& v) {
    reference::activationForward({Activation::Tanh}, v["data"], v["data"], v.size("count"));
}

Definition define() {
    return {.parameters = {"count", "range"},
            .cases = {{4704, 3}, {7, 3}, {1, 3}, {1024, 3}, {300, 100}, {5003, 3}},
            .large = {1 << 24, 3},
            .model = model,
            .reference = reference};
}
}  // namespace lab::check::tanh
