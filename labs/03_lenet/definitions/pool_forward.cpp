// The mean of each 2x2 square, in every plane of a batch.
#include "layer_cases.hpp"

namespace lab::check::pool_forward {
void model(Model& m) { meanPoolModel(m, "planes", "plane"); }

void reference(Values& v) {
    reference::poolForward(Pooling::Mean, v["input"], v["output"], poolShape(v));
}

Definition define() { return poolDefinition(model, reference); }
}  // namespace lab::check::pool_forward
