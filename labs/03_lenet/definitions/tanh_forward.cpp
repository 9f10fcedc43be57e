// The hyperbolic tangent of each value.
#include "check/arguments.hpp"
#include "check/layers.hpp"
#include "exercises/exercises.hpp"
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

void call(Arguments& a) {
    const int count = a.size("count");
    const bool inPlace = a.size("inPlace") != 0;
    if (inPlace)
        cudaMemcpy(a["output"], a["input"], count * sizeof(float), cudaMemcpyDeviceToDevice);
    launchTanhForward(a[inPlace ? "output" : "input"], a["output"], count);
}

Definition define() {
    Definition definition = tanhDefinition(model, reference);
    definition.parameters.emplace_back("inPlace");
    for (Case& each : definition.cases) each.push_back(0);
    definition.large.push_back(0);
    definition.call = call;
    return definition;
}
}  // namespace lab::check::tanh_forward
