// The product of two matrices, in a kernel.
#include "launch_order.hpp"
#include "product.hpp"

namespace lab::check::matrix_mult {
Definition define() {
    return {.parameters = {"n", "k", "p", "block.x", "block.y"},
            .cases = {{64, 64, 64, 16, 16},
                      {3, 4, 5, 16, 16},
                      {1, 1, 1, 16, 16},
                      {35, 35, 35, 16, 16},
                      {32, 7, 96, 16, 16},
                      {70, 9, 21, 16, 16},
                      {37, 37, 37, 32, 4},
                      {19, 70, 67, 4, 8}},
            .large = {4096, 4096, 4096, 16, 16},
            .model = productModel,
            .reference = productReference,
            .review = reviewLaunchOrder};
}
}  // namespace lab::check::matrix_mult
