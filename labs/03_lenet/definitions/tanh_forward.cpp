// The hyperbolic tangent of each value.
#include "check/layers.hpp"
#include "reference/layers.hpp"

namespace lab::check::tanh_forward {
void model(Model& m) {
    const Size count = m.count("count");
    const Array input = m.in("input", {{"value", count}}, tanhInputs(m));
    const Array output = m.out("output", {{"value", count}});
    tanhModel(m, input, output);
}

void reference(Values& v) {
    reference::activationForward({Activation::Tanh}, v["input"], v["output"], v.size("count"));
}

Definition define() { return tanhDefinition(model, reference); }
}  // namespace lab::check::tanh_forward
