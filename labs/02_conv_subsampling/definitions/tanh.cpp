// The hyperbolic tangent of each value, in place.
#include "check/layers.hpp"
#include "reference/layers.hpp"

namespace lab::check::tanh {
void model(Model& m) {
    const Array data = m.inPlace("data", {{"value", m.count("count")}}, tanhInputs(m));
    tanhModel(m, data, data);
}

void reference(Values& v) {
    reference::activationForward({Activation::Tanh}, v["data"], v["data"], v.size("count"));
}

Definition define() { return tanhDefinition(model, reference); }
}  // namespace lab::check::tanh
