// The mean of each 2x2 square.
#include "check/layers.hpp"
#include "reference/layers.hpp"

namespace lab::check::mean_pool {
void model(Model& m) { meanPoolModel(m, "channels", "channel"); }

void reference(Values& v) {
    reference::poolForward(Pooling::Mean, v["input"], v["output"],
                           {v.size("channels"), v.size("height"), v.size("width"), 2});
}

Definition define() {
    return {
        .parameters = {"channels", "height", "width"},
        .cases =
            {{6, 28, 28}, {3, 4, 10}, {1, 2, 2}, {4, 9, 9}, {2, 64, 64}, {7, 74, 10}, {5, 7, 71}},
        .large = {6, 1024, 1024},
        .model = model,
        .reference = reference};
}
}  // namespace lab::check::mean_pool
