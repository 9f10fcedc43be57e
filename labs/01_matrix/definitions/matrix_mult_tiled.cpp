// The product, with tiles in shared memory.
#include "product.hpp"

namespace lab::check::matrix_mult_tiled {
Definition define() {
    return {.parameters = {"n", "k", "p"},
            .cases = tiledCases(64),
            .large = {4096, 4096, 4096},
            .model = productModel,
            .reference = productReference,
            .review = requireSharedTiles};
}
}  // namespace lab::check::matrix_mult_tiled
