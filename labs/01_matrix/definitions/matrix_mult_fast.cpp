// The product, with a square of results in the registers of each thread.
#include "product.hpp"

namespace lab::check::matrix_mult_fast {
void review(Trial& trial) {
    requireSharedTiles(trial);
    if (!trial.showsReuse() || !trial.mistakes.empty()) return;
    const Launch total = trial.traffic();
    const double loadsPerProduct = total.sharedLoads / productsIn(trial);
    if (loadsPerProduct > 1.5)
        trial.blame("no-register-tiles",
                    "Nothing is reused in registers: each product costs {:.2f} loads from "
                    "shared memory. Give each thread a square of results.",
                    loadsPerProduct);
    else if (total.widestLoad <= sizeof(float))
        trial.warnings.push_back({"no-vector-loads",
                                  "It loads one float at a time. float4 loads "
                                  "would need a quarter of the instructions."});
}

Definition define() {
    Definition definition = tiledDefinition(128, review);
    definition.cases.push_back({131, 20, 36});
    return definition;
}
}  // namespace lab::check::matrix_mult_fast
