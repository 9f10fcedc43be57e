// The sum of two matrices, on the CPU.
#include "cell_by_cell.hpp"

namespace lab::check::matrix_add_cpu {
Definition define() {
    return {.runs = Runs::OnHost,
            .parameters = {"n", "p"},
            .cases = kHostCases,
            .model = addModel,
            .reference = addReference};
}
}  // namespace lab::check::matrix_add_cpu
