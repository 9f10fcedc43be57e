// The product, with tiles in shared memory.
#include "product.hpp"

namespace lab::check::matrix_mult_tiled {
Definition define() { return tiledDefinition(64, requireSharedTiles); }
}  // namespace lab::check::matrix_mult_tiled
