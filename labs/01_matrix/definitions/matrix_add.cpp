// The sum of two matrices, in a kernel.
#include "cell_by_cell.hpp"
#include "launch_order.hpp"

namespace lab::check::matrix_add {
Definition define() {
    return {.parameters = {"n", "p", "block.x", "block.y"},
            .cases = {{64, 64, 16, 16},
                      {3, 5, 16, 16},
                      {1, 1, 16, 16},
                      {35, 35, 16, 16},
                      {32, 96, 16, 16},
                      {70, 21, 16, 16},
                      {45, 45, 32, 4},
                      {19, 133, 4, 8}},
            .large = {4096, 4096, 16, 16},
            .model = addModel,
            .reference = addReference,
            .review = reviewLaunchOrder};
}
}  // namespace lab::check::matrix_add
